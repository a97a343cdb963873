"""Runs migrations, for wsddb itself (which passes a connection) and for the alembic command."""

from alembic import context

from wsddb.locations import default_database, named_database
from wsddb.storage import Connection, Store, migrate
from wsddb.storage.tables import metadata


def run(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata, transactional_ddl=True)
    context.run_migrations()


if "connection" in context.config.attributes:
    run(context.config.attributes["connection"])
else:
    named = named_database(context.get_x_argument(as_dictionary=True).get("db"))
    store = Store(named or default_database())
    with store.change_schema() as connection:
        migrate.stored_format(connection, store.name)
        run(connection)
    store.close()
