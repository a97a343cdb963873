"""A Postgres database, whose writers take turns as SQLite's do."""

from __future__ import annotations

from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, text
from sqlalchemy.exc import DBAPIError

from wsddb.errors import DatabaseError
from wsddb.storage.urls import describe

WRITER_LOCK = 0x7773646462
"""The key of the advisory lock that a writer holds."""

CONNECTION_DEFAULTS = {
    "application_name": "wsddb",
    "connect_timeout": "15",
    # A server that has vanished is noticed within two minutes, not two hours.
    "keepalives_idle": "60",
    "keepalives_interval": "10",
    "keepalives_count": "6",
}

# A transaction is idle while text is parsed, and compiling a plan costs more than these queries.
_EVERY_TRANSACTION = "SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL jit = off"
_BEGIN_READING = f"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY; {_EVERY_TRANSACTION}"
# A writer must see what was committed while it waited, whatever the server's default. It finds
# rows by key: a plan to scan a small table would outlive the table's growth.
_BEGIN_WRITING = (
    "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCAL enable_seqscan = off; "
    f"{_EVERY_TRANSACTION}"
)
_GROWN_TABLES = """
    SELECT CAST(CAST(oid AS regclass) AS text) FROM pg_class
    WHERE relkind = 'r' AND relnamespace = CAST(quote_ident(current_schema()) AS regnamespace)
      AND pg_relation_size(oid) / current_setting('block_size')::int > 2 * relpages
"""


class Postgres:
    def __init__(self, url: URL) -> None:
        query = {**CONNECTION_DEFAULTS, **url.query, "client_encoding": "utf8"}
        self._url = url.set(query=query)
        self.engine = create_engine(
            self._url,
            pool_pre_ping=True,
            max_overflow=-1,
            hide_parameters=True,
            # Behind PgBouncer, a prepared statement would outlive us in a session that others get.
            connect_args={"prepare_threshold": None},
        )
        event.listen(self.engine, "connect", self._require_utf8)

    def exists(self) -> bool:
        try:
            self.engine.connect().close()
        except DBAPIError as error:
            # A refused connection has no error code, and its message is in the server's language.
            if self._url.database and self._url.database in str(error) and self._is_unlisted():
                return False
            raise
        return True

    def create(self) -> None:
        if self.exists():
            return
        name = self.engine.dialect.identifier_preparer.quote_identifier(str(self._url.database))
        try:
            with self._server().connect() as connection:
                connection.exec_driver_sql(
                    f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8' "
                    "LC_COLLATE 'C' LC_CTYPE 'C'"
                )
        except DBAPIError as error:
            if not self.exists():  # else another process has just made it
                raise DatabaseError(
                    f"{describe(self._url)} does not exist and cannot be made ({error.orig}); "
                    f"have an administrator run `createdb --encoding UTF8 --owner YOU {name}`"
                ) from None

    def begin_reading(self, connection: Connection) -> None:
        connection.exec_driver_sql(_BEGIN_READING)

    def begin_writing(self, connection: Connection) -> bool:
        """Take the writer's turn, if it is free."""
        connection.exec_driver_sql(_BEGIN_WRITING)
        return bool(connection.scalar(text(f"SELECT pg_try_advisory_xact_lock({WRITER_LOCK})")))

    def update_statistics(self, connection: Connection) -> None:
        """Analyse the tables that have doubled. Autovacuum would come a minute too late."""
        if tables := connection.scalars(text(_GROWN_TABLES)).all():
            connection.exec_driver_sql(f"ANALYZE (SKIP_LOCKED) {', '.join(tables)}")

    def _server(self) -> Engine:
        url = self._url.set(database="postgres")
        return create_engine(url, poolclass=NullPool, isolation_level="AUTOCOMMIT")

    def _is_unlisted(self) -> bool:
        query = text("SELECT 1 FROM pg_database WHERE datname = :name")
        try:
            with self._server().connect() as connection:
                return not connection.scalar(query, {"name": self._url.database})
        except DBAPIError:
            return False

    def _require_utf8(self, driver: Any, _record: object) -> None:
        encoding = driver.info.parameter_status("server_encoding")
        if encoding != "UTF8":
            raise DatabaseError(
                f"{describe(self._url)} has the encoding {encoding}, which cannot hold all text; "
                "name a database that does not exist yet, and `wsddb init` will make it in UTF8"
            )
