"""Find the shipped migrations and queries, and bring a database to the current format."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from sqlalchemy import Connection, TextClause, inspect, text

from wsddb.errors import DatabaseError


def shipped_folder(name: str) -> Path:
    """A folder that the wheel carries inside the package and a checkout keeps beside it."""
    package = Path(__file__).parent.parent
    return package / name if (package / name).is_dir() else package.parent / name


def query_text(name: str) -> str:
    return (shipped_folder("sql") / f"{name}.sql").read_text(encoding="utf-8")


@cache
def statement(name: str) -> TextClause:
    """One of the queries in sql/, ready to run."""
    # SQLAlchemy would take the names in a comment for parameters.
    return text(re.sub("--.*", "", query_text(name)))


REVISION_PREFIX = "wsddb_"


def known_formats() -> list[str]:
    """The migrations' ids, oldest first. File names give them without importing Alembic."""
    files = (shipped_folder("migrations") / "versions").glob("[0-9]*.py")
    return sorted(REVISION_PREFIX + file.name.partition("_")[0] for file in files)


def stored_format(connection: Connection, name: str) -> str | None:
    """The database's format, or None if it is blank. A foreign or newer one is refused."""
    tables = inspect(connection).get_table_names()
    version = None
    if "alembic_version" in tables:
        version = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if version is None and set(tables) <= {"alembic_version"}:
        return None
    if version is None or not version.startswith(REVISION_PREFIX):
        raise DatabaseError(f"{name} is not a wsddb database: it holds another program's tables")
    if version not in known_formats():
        raise DatabaseError(f"{name} was written by a newer wsddb ({version}); upgrade wsddb")
    return version


def upgrade(connection: Connection, target: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(shipped_folder("migrations")).replace("%", "%%"))
    command.upgrade(config, target)
