"""Work on a whole database: copying it, and working out its sums afresh to test its soundness."""

from __future__ import annotations

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from heapq import merge
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, delete, func, select
from sqlalchemy.schema import CreateTable

from wsddb.errors import DatabaseError
from wsddb.progress import SILENT, Progress
from wsddb.storage import bulk, migrate
from wsddb.storage.documents import StoredDocument
from wsddb.storage.store import Store
from wsddb.storage.tables import corpora, documents, metadata


def copy_database(source: Store, target: Store, progress: Progress = SILENT) -> int:
    """Copy one state of the source, whole or not at all. Returns how many rows it held."""
    tables = metadata.sorted_tables
    occupied = DatabaseError(f"{target.name} already holds a wsddb database; name a new one")
    if target.format():
        raise occupied
    with source.read() as reading, target.change_schema() as writing:
        if migrate.stored_format(writing, target.name):  # made while this waited for its turn
            raise occupied
        migrate.upgrade(writing)
        total = sum(reading.scalar(select(func.count()).select_from(t)) or 0 for t in tables)
        with (
            progress.task("Copying", total, "rows") as advance,
            bulk.keys_checked_last(writing, metadata.tables),
        ):
            for table in tables:
                writing.execute(delete(table))  # the rows that migrations start it with
                for rows in bulk.in_key_order(reading, table):
                    bulk.insert(writing, table, rows)
                    advance(len(rows))
    return total


class Difference(NamedTuple):
    key: tuple[Any, ...]
    stored: int
    expected: int


class Recount:
    """Tables of counts in a temporary file, so that memory does not limit their size."""

    def __init__(self, scratch: Connection) -> None:
        self._scratch = scratch
        self.tables: list[str] = []

    def add(self, counts_by_table: Iterable[tuple[str, Counter[tuple[Any, ...]]]]) -> None:
        for name, counts in counts_by_table:
            table = metadata.tables[name]
            if name not in self.tables:
                self._scratch.execute(CreateTable(table, include_foreign_key_constraints=[]))
                self.tables.append(name)
            bulk.add_counts(self._scratch, table, counts)

    def differences(self, connection: Connection, name: str) -> Iterator[Difference]:
        table = metadata.tables[name]
        stored = ((row[:-1], row[-1], 0) for row in _rows(connection, table))
        expected = ((row[:-1], 0, row[-1]) for row in _rows(self._scratch, table))
        for key, group in groupby(merge(stored, expected), key=itemgetter(0)):
            _, has, should_have = zip(*group, strict=True)
            if sum(has) != sum(should_have):
                yield Difference(key, sum(has), sum(should_have))

    def overwrite(self, connection: Connection) -> None:
        for table in (metadata.tables[name] for name in self.tables):
            connection.execute(delete(table))
            bulk.insert(connection, table, _rows(self._scratch, table))


@contextmanager
def recount() -> Iterator[Recount]:
    with (
        tempfile.TemporaryDirectory(prefix="wsddb-") as folder,
        closing(Store(Path(folder, "recount.sqlite"))) as store,
        store.change_schema() as scratch,
    ):
        yield Recount(scratch)
        scratch.rollback()  # there is nothing to keep


def _rows(connection: Connection, table: Table) -> Iterator[bulk.Row]:
    return chain.from_iterable(bulk.in_key_order(connection, table))


def every_document(connection: Connection) -> Iterator[tuple[StoredDocument, bool]]:
    """Each with whether its corpus is automatic."""
    automatic = set(connection.scalars(select(corpora.c.id).where(corpora.c.automatic)))
    for document in map(StoredDocument._make, _rows(connection, documents)):
        yield document, document.corpus_id in automatic


def stored_words(connection: Connection) -> int:
    return int(connection.scalar(select(func.sum(documents.c.word_count))) or 0)


def is_empty(connection: Connection, name: str) -> bool:
    return connection.execute(select(metadata.tables[name]).limit(1)).first() is None


def damage(connection: Connection) -> list[str]:
    """What SQLite finds wrong with its file. Other programs can also break its foreign keys."""
    if connection.dialect.name != "sqlite":
        return []
    found = connection.exec_driver_sql("PRAGMA quick_check(10)").scalars().all()
    if found != ["ok"]:
        return [f"the file is damaged: {line}" for line in found]
    orphans = connection.exec_driver_sql(
        'SELECT "table", count(*), parent FROM pragma_foreign_key_check GROUP BY 1, 3'
    )
    return [f"{table}: {n:,} rows refer to missing {parent}" for table, n, parent in orphans]
