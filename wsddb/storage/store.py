"""One database, and the transactions through which everything reads and writes it."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection, ExceptionContext, event, select, update
from sqlalchemy.exc import DBAPIError

from wsddb.errors import DatabaseError
from wsddb.storage import migrate, urls
from wsddb.storage.postgres import Postgres
from wsddb.storage.sqlite import Sqlite
from wsddb.storage.tables import state

PAUSE_SECONDS = 0.05
"""Between a writer's tries for its turn."""

QUIET_SECONDS = 2
"""A writer that has waited longer says so."""

T = TypeVar("T")

log = logging.getLogger(__name__)


class Store:
    def __init__(self, location: str | Path) -> None:
        self.url = urls.parse_location(location)
        self.name = urls.describe(self.url)
        self.file = Path(self.name) if self.url.drivername == "sqlite" else None
        self._backend = Sqlite(self.url) if self.file else Postgres(self.url)
        self._has_said_it_waits = False
        event.listen(self._backend.engine, "handle_error", _note_engine)
        self._backend.engine.update_execution_options(kept=({}, threading.RLock()))

    @property
    def location(self) -> str:
        """What opens the database again. It may hold a password."""
        return str(self.file or self.url.render_as_string(hide_password=False))

    def close(self) -> None:
        self._backend.engine.dispose()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One unchanging view of the database. It neither waits for writers nor delays them."""
        with self._connection() as connection:
            self._backend.begin_reading(connection)
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A change that happens whole or not at all, while no other writer is at work."""
        with self._connection() as connection:
            self._wait_for_turn(connection)
            yield connection
            connection.execute(update(state).values(revision=state.c.revision + 1))
            self._backend.update_statistics(connection)

    @contextmanager
    def change_schema(self) -> Iterator[Connection]:
        """A write that makes the database if it is missing, and does not assume any table."""
        self.format()  # a foreign or newer database is refused before anything touches it
        with self._own_errors():
            self._backend.create()
        with self._connection() as connection:
            self._wait_for_turn(connection)
            migrate.stored_format(connection, self.name)
            yield connection
            self._backend.update_statistics(connection)

    def is_ready(self) -> bool:
        """Whether `init` has finished here. An older format is migrated on the way."""
        if self.format() is None:
            return False
        self.migrate()
        return self._is_marked_ready()

    def mark_ready(self) -> None:
        if not self._is_marked_ready():
            with self.write() as connection:
                connection.execute(update(state).values(ready=True))

    def format(self) -> str | None:
        """The id of the last migration applied, or None for a missing or blank database."""
        with self._own_errors():
            if not self._backend.exists():
                return None
        with self.read() as connection:
            return migrate.stored_format(connection, self.name)

    def migrate(self) -> None:
        """Create the tables, or bring older ones up to date."""
        found = self.format()
        if found == migrate.known_formats()[-1]:
            return
        try:
            with self.change_schema() as connection:
                migrate.upgrade(connection)
        except DatabaseError as error:
            if found is None:
                raise
            raise DatabaseError(
                f"{error}. It is in an older format ({found}), and was left so. To upgrade it, "
                "run `wsddb status` on it once, as its owner and with write access"
            ) from None

    def _is_marked_ready(self) -> bool:
        with self.read() as connection:
            return bool(connection.scalar(select(state.c.ready)))

    def _wait_for_turn(self, connection: Connection) -> None:
        start = time.monotonic()
        while not self._backend.begin_writing(connection):
            connection.rollback()
            if not self._has_said_it_waits and time.monotonic() - start > QUIET_SECONDS:
                log.warning("Waiting for another process to finish writing to %s.", self.name)
                self._has_said_it_waits = True
            time.sleep(PAUSE_SECONDS)

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        with self._own_errors(), self._backend.engine.connect() as connection:
            yield connection
            connection.commit()

    @contextmanager
    def _own_errors(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, self._backend.engine.dialect.loaded_dbapi.Error) as error:
            if getattr(error, "engine", None) not in (None, self._backend.engine):
                raise  # for the other database's own transaction to name
            raise DatabaseError(_explain(self.name, getattr(error, "orig", error))) from None
        except UnicodeEncodeError as error:
            if error.encoding != "utf-8":
                raise
            cause = f"{error.object[error.start : error.end]!a} is not a Unicode character"
            raise DatabaseError(f"{self.name}: {cause}") from None


def revision(connection: Connection) -> int:
    """A number that every write raises; caches are dropped when it changes."""
    return connection.execute(select(state.c.revision)).scalar_one()


def cached(connection: Connection, make: Callable[[Connection], T], version: object) -> T:
    """What `make` reads from this database, kept in memory for as long as `version` holds."""
    kept, lock = connection.get_execution_options()["kept"]
    with lock:
        if make not in kept or kept[make][0] != version:
            kept[make] = version, make(connection)
        value: T = kept[make][1]
        return value


def _note_engine(context: ExceptionContext) -> None:
    if context.sqlalchemy_exception:
        vars(context.sqlalchemy_exception)["engine"] = context.engine


_NO_SPACE = "What was committed is safe; make room on the disk and run this again"
_REMEDIES = {
    "SQLITE_NOTADB": "It is not a wsddb database; check --db and WSDDB_DB",
    "SQLITE_CORRUPT": "Restore a backup, or build a new database with `wsddb init`",
    "SQLITE_CANTOPEN": "Check that you may read the file and write to its folder",
    "SQLITE_FULL": _NO_SPACE,
    "SQLITE_IOERR_WRITE": _NO_SPACE,
    "SQLITE_IOERR_SHMSIZE": _NO_SPACE,
    "53100": _NO_SPACE,
    "57P01": "What was committed is safe; run this again when the server is back",
}
"""By SQLite's name for an error, or Postgres's code."""


def _explain(name: str, error: BaseException) -> str:
    cause = str(error).strip().partition("\n")[0]
    code = getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None)
    return f"{name}: {cause}. {_REMEDIES[code]}" if code in _REMEDIES else f"{name}: {cause}"
