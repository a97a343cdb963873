"""A SQLite file, in write-ahead mode so that readers and the writer do not wait for each other."""

from __future__ import annotations

import os
import re
import sqlite3
from pathlib import Path

from sqlalchemy import URL, Connection, NullPool, create_engine, event
from sqlalchemy.exc import OperationalError

from wsddb.errors import DatabaseError

BUSY_SECONDS = 60
"""How long a reader waits while SQLite recovers or closes its log. It never waits for a write."""

TRY_MILLISECONDS = 250
"""A wait inside SQLite cannot be interrupted, so a writer waits in short turns."""

SETTINGS = ("foreign_keys = ON", "journal_size_limit = 67108864")
WRITER_SETTINGS = ("journal_mode = WAL", "cache_size = -65536")


def file_uri(file: Path) -> str:
    """SQLite refuses a URI that names a host, so a UNC path's server goes into the path."""
    return re.sub("^file://(?!/)", "file:////", file.as_uri())


class _Driver(sqlite3.Connection):
    unlocked_version: tuple[int, ...] | None = None
    """If the file is read without locks: what it was like when it was opened."""


class Sqlite:
    def __init__(self, url: URL) -> None:
        self.file = Path(str(url.database))
        self._is_read_only = not self._is_writable()
        # A connection without locks keeps its cache whatever happens, so it must not be reused.
        pool = {"poolclass": NullPool} if self._is_read_only else {"max_overflow": -1}
        self.engine = create_engine(url, creator=self._connect, hide_parameters=True, **pool)
        if self._is_read_only:
            event.listen(
                self.engine, "handle_error", lambda e: self._refuse_if_changed(e.connection)
            )
            event.listen(self.engine, "after_cursor_execute", self._refuse_if_changed)
            event.listen(self.engine, "commit", self._refuse_if_changed)

    def exists(self) -> bool:
        if self.file.is_dir():
            raise DatabaseError(f"{self.file} is a folder; name a file, such as one inside it")
        return self.file.exists()

    def create(self) -> None:
        self.file.parent.mkdir(parents=True, exist_ok=True)

    def begin_reading(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    def begin_writing(self, connection: Connection) -> bool:
        """Take the writer's turn, or give up after a moment."""
        if self._is_read_only:
            raise DatabaseError(f"{self.file} is read-only: you may not write to it or its folder")
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {TRY_MILLISECONDS}")
        try:
            for setting in WRITER_SETTINGS:
                connection.exec_driver_sql(f"PRAGMA {setting}")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        except OperationalError as error:
            if getattr(error.orig, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY:
                raise
            return False
        finally:
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")
        return True

    def update_statistics(self, connection: Connection) -> None:
        """Sample each index, at a cost that does not depend on its size."""
        # Only a change of schema makes other connections read the new figures.
        connection.exec_driver_sql("DROP TABLE IF EXISTS sqlite_stat1")
        connection.exec_driver_sql("PRAGMA analysis_limit = 1000")
        connection.exec_driver_sql("ANALYZE")

    def _connect(self) -> sqlite3.Connection:
        # Without a log, one who may not write cannot share SQLite's locks. The attempt would
        # fail, or leave files behind that stop the owner from writing.
        is_unlocked = self._is_read_only and not Path(f"{self.file.resolve()}-wal").exists()
        version = self._version() if is_unlocked else None
        driver = sqlite3.connect(
            file_uri(self.file) + ("?immutable=1" if is_unlocked else ""),
            uri=True,
            timeout=BUSY_SECONDS,
            isolation_level=None,  # the driver's own BEGIN skips reads and schema changes
            check_same_thread=False,
            factory=_Driver,
        )
        driver.unlocked_version = version
        for setting in SETTINGS:
            driver.execute(f"PRAGMA {setting}")
        return driver

    def _is_writable(self) -> bool:
        file = os.path.realpath(self.file)
        places = (file, os.path.dirname(file))  # noqa: PTH120
        return all(os.access(p, os.W_OK) or not os.access(p, os.F_OK) for p in places)

    def _version(self) -> tuple[int, ...]:
        status = self.file.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _refuse_if_changed(self, connection: Connection | None, *_statement: object) -> None:
        driver = connection and connection.connection.driver_connection
        opened = getattr(driver, "unlocked_version", None)
        if opened and opened != self._version():
            raise DatabaseError(
                f"{self.file} was changed while you were reading it; run this again. To read "
                "during writes, get write access to the file and its folder, or use Postgres"
            )
