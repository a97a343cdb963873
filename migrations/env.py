"""Runs migrations, for wsddb itself (which passes a connection) and for the alembic command."""

from contextlib import closing

from alembic import context
from alembic.runtime.migration import MigrationContext, MigrationInfo
from alembic.util import CommandError

from wsddb.errors import DatabaseError
from wsddb.learn.check import finish_upgrade
from wsddb.locations import default_database, named_database
from wsddb.storage import Store
from wsddb.storage.migrate import known_formats
from wsddb.storage.tables import metadata


def run(**target: object) -> None:
    context.configure(
        target_metadata=metadata, transactional_ddl=True, on_version_apply=fill_after_last, **target
    )
    with context.begin_transaction():
        context.run_migrations()


def fill_after_last(ctx: MigrationContext, step: MigrationInfo, **_more: object) -> None:
    is_last = step.is_migration and step.up_revision_id == known_formats()[-1]
    if is_last and ctx.connection and not ctx.as_sql:
        finish_upgrade(ctx.connection)


def run_for_command() -> None:
    named = named_database(context.get_x_argument(as_dictionary=True).get("db"))
    with closing(Store(named or default_database())) as store:
        if context.is_offline_mode():
            run(url=store.url, literal_binds=True)
        else:
            with store.change_schema() as connection:
                run(connection=connection)


if "connection" in context.config.attributes:
    run(connection=context.config.attributes["connection"])
else:
    try:
        run_for_command()
    except DatabaseError as error:
        raise CommandError(str(error)) from None
