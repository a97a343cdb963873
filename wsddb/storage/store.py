"""One database, and the transactions through which everything reads and writes it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlalchemy import Connection, select, update
from sqlalchemy.exc import DBAPIError

from wsddb.errors import DatabaseError
from wsddb.storage import engines, migrate
from wsddb.storage.tables import state


class Store:
    def __init__(self, location: str | Path) -> None:
        self.url = engines.parse_location(location)
        self.name = engines.describe(self.url)
        self.file = Path(self.name) if self.url.drivername == "sqlite" else None
        self._engine = engines.make_engine(self.url)

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One unchanging view of the database. It neither waits for writers nor delays them."""
        with self._transaction(writing=False) as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A change that happens whole or not at all, while no other writer is at work."""
        with self._transaction(writing=True) as connection:
            yield connection
            connection.execute(update(state).values(revision=state.c.revision + 1))

    def is_ready(self) -> bool:
        """Whether `init` has finished here. An older format is migrated on the way."""
        if self.format() is None:
            return False
        self.migrate()
        with self.read() as connection:
            return bool(connection.scalar(select(state.c.ready)))

    def mark_ready(self) -> None:
        with self.write() as connection:
            connection.execute(update(state).values(ready=True))

    def format(self) -> str | None:
        """The id of the last migration applied, or None for a missing or blank database."""
        if self.file and not self.file.exists():
            return None
        with self.read() as connection:
            return migrate.stored_format(connection, self.name)

    def migrate(self) -> None:
        """Create the tables, or bring older ones up to date."""
        if self.format() != migrate.known_formats()[-1]:
            with self.change_schema() as connection:
                migrate.upgrade(connection)

    def change_schema(self) -> AbstractContextManager[Connection]:
        """A write that does not assume that the tables exist."""
        if self.file:
            self.file.parent.mkdir(parents=True, exist_ok=True)
        return self._transaction(writing=True)

    @contextmanager
    def _transaction(self, writing: bool) -> Iterator[Connection]:
        driver_error = self._engine.dialect.loaded_dbapi.Error
        try:
            with self._engine.connect() as connection:
                connection.execution_options(writing=writing)
                with connection.begin():
                    yield connection
        except (DBAPIError, driver_error) as error:
            cause = str(getattr(error, "orig", error)).strip()
            raise DatabaseError(f"{self.name}: {cause}") from None


def revision(connection: Connection) -> int:
    """A number that every write raises; caches are dropped when it changes."""
    return connection.execute(select(state.c.revision)).scalar_one()
