"""How SQLite and Postgres are connected to, so that both give the same guarantees."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from wsddb.errors import DatabaseError

WRITER_LOCK = 0x7773646462
"""The key of the Postgres advisory lock that writers queue for."""

SQLITE_WAIT_SECONDS = 24 * 3600


def parse_location(location: str | Path) -> URL:
    """The URL for a file's path or for a SQLite or Postgres URL."""
    if "://" not in str(location):
        return URL.create("sqlite", database=str(Path(location).expanduser().absolute()))
    try:
        url = make_url(str(location))
    except (ArgumentError, ValueError):
        # The text may hold a password, so it is not repeated.
        raise DatabaseError(
            "the database URL is malformed; write postgresql://user:password@host/name"
        ) from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database:
        return parse_location(url.database)
    raise DatabaseError("wsddb works on a SQLite file or a postgresql:// URL")


def describe(url: URL) -> str:
    """The database's name for messages, without its password."""
    if url.drivername == "sqlite":
        return str(url.database)
    return url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)


def make_engine(url: URL) -> Engine:
    """An engine whose readers see one snapshot and whose writers take turns.

    A connection writes if it has the execution option `writing`.
    """
    options: dict[str, Any] = {"max_overflow": -1, "hide_parameters": True}
    if url.drivername == "sqlite":
        engine = create_engine(url, connect_args={"timeout": SQLITE_WAIT_SECONDS}, **options)
        event.listen(engine, "connect", _configure_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
    else:
        engine = create_engine(url, pool_pre_ping=True, **options)
        event.listen(engine, "begin", _begin_postgres)
    return engine


def _is_writing(connection: Connection) -> bool:
    return bool(connection.get_execution_options().get("writing"))


def _configure_sqlite(driver: Any, _record: object) -> None:
    driver.isolation_level = None  # the driver's own BEGIN skips reads and schema changes
    driver.execute("PRAGMA foreign_keys = ON")


def _begin_sqlite(connection: Connection) -> None:
    if _is_writing(connection):
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        connection.exec_driver_sql("PRAGMA cache_size = -200000")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.exec_driver_sql("BEGIN")


def _begin_postgres(connection: Connection) -> None:
    if _is_writing(connection):
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({WRITER_LOCK})")
    else:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
