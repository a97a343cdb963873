"""Many rows at a time, by each database's quickest route."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from operator import itemgetter
from typing import Any

import numpy as np
from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Integer,
    MetaData,
    Table,
    Text,
    cast,
    func,
    select,
    text,
)

Row = Sequence[Any]

SEPARATOR = "\t"
"""Joins text values that come back in one string. Analysis leaves no white space in them."""

IN_LIST_LENGTH = 5000
ROWS_PER_READ = 10_000

_FOREIGN_KEYS = """
    SELECT CAST(CAST(conrelid AS regclass) AS text), quote_ident(conname), pg_get_constraintdef(oid)
    FROM pg_constraint
    WHERE contype = 'f' AND conrelid = ANY(CAST(:names AS regclass[]))
      AND pg_has_role((SELECT relowner FROM pg_class WHERE oid = conrelid), 'USAGE')
"""


def insert(connection: Connection, table: Table, rows: Iterable[Row]) -> None:
    """Insert rows whose values are in the order of the table's columns."""
    _load(connection, table, table.name, rows)


def update(connection: Connection, table: Table, names: Sequence[str], rows: Iterable[Row]) -> None:
    """Set some columns. Each row has an id, and then their values."""
    columns = ", ".join(["id", *names])
    connection.exec_driver_sql(
        f"CREATE TEMPORARY TABLE staged AS SELECT {columns} FROM {table.name} LIMIT 0"
    )
    _load(connection, Table("staged", MetaData(), *map(Column, ["id", *names])), "staged", rows)
    settings = ", ".join(f"{name} = staged.{name}" for name in names)
    connection.exec_driver_sql(
        f"UPDATE {table.name} SET {settings} FROM staged WHERE staged.id = {table.name}.id"
    )
    connection.exec_driver_sql("DROP TABLE staged")


def select_in(connection: Connection, query: Any, column: Any, values: Sequence[Any]) -> list[Any]:
    """The rows of a query in which a column has one of some values, however many."""
    chosen = (query.where(column.in_(some)) for some in chunks(values))
    return [row for each in chosen for row in connection.execute(each).all()]


def add_counts(connection: Connection, table: Table, counts: Mapping[Any, int]) -> None:
    """Add to a table of counts. Each key is a tuple of the table's key columns."""
    keys = ", ".join(column.name for column in table.primary_key)
    merge = f" ON CONFLICT ({keys}) DO UPDATE SET count = {table.name}.count + excluded.count"
    if not counts:
        return
    if connection.dialect.name == "sqlite":
        _load(connection, table, table.name, _count_rows(counts), merge)
        return
    with _staged(connection, table, _count_rows(counts)):
        connection.exec_driver_sql(f"INSERT INTO {table.name} SELECT * FROM staged{merge}")


def subtract_counts(connection: Connection, table: Table, counts: Mapping[Any, int]) -> None:
    """Take from a table of counts. A row leaves when its count reaches zero."""
    if not counts:
        return
    rows, name = _count_rows(counts), table.name
    if connection.dialect.name == "sqlite":
        same_key = " AND ".join(f"{c.name} = ?{n}" for n, c in enumerate(table.primary_key, 1))
        amount = f"?{len(table.columns)}"
        with closing(connection.connection.cursor()) as cursor:
            cursor.executemany(f"DELETE FROM {name} WHERE {same_key} AND count = {amount}", rows)
            cursor.executemany(f"UPDATE {name} SET count = count - {amount} WHERE {same_key}", rows)
        return
    same_key = " AND ".join(f"t.{c.name} = s.{c.name}" for c in table.primary_key)
    with _staged(connection, table, rows):
        connection.exec_driver_sql(
            f"DELETE FROM {name} t USING staged s WHERE {same_key} AND t.count = s.count; "
            f"UPDATE {name} t SET count = t.count - s.count FROM staged s WHERE {same_key}"
        )


@contextmanager
def keys_checked_last(connection: Connection, tables: Iterable[str]) -> Iterator[None]:
    """For filling empty tables: check their foreign keys in one pass at the end, not row by row.

    Readers of these tables wait until the transaction ends. SQLite has no need of it.
    """
    keys: Sequence[Row] = []
    if connection.dialect.name == "postgresql":
        keys = connection.execute(text(_FOREIGN_KEYS), {"names": list(tables)}).all()
    for table, name, _ in keys:
        connection.exec_driver_sql(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
    yield
    for table, name, definition in keys:
        connection.exec_driver_sql(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")


def in_key_order(connection: Connection, table: Table) -> Iterator[Sequence[Row]]:
    """A table's rows, some at a time, however many there are."""
    query = select(table).order_by(*table.primary_key).execution_options(yield_per=ROWS_PER_READ)
    with connection.execute(query) as result:
        yield from (list(map(tuple, rows)) for rows in result.partitions())


def next_id(connection: Connection, table: Table) -> int:
    """The first unused id. It stays unused because writers take turns."""
    return (connection.scalar(select(func.max(table.c.id))) or 0) + 1


def chunks(values: Sequence[Any]) -> Iterable[Sequence[Any]]:
    """Pieces short enough for an IN list."""
    return (values[i : i + IN_LIST_LENGTH] for i in range(0, len(values), IN_LIST_LENGTH))


def joined(column: ColumnElement[Any]) -> ColumnElement[str]:
    """A column's values as one string, which crosses the driver many times faster than rows."""
    return func.aggregate_strings(cast(column, Text), SEPARATOR)


def split_integers(values: str | None) -> np.ndarray:
    return np.fromstring(values or "", dtype=np.int64, sep=SEPARATOR)


def integer_columns(
    connection: Connection, columns: Sequence[ColumnElement[Any]], *conditions: Any
) -> list[np.ndarray]:
    """Whole columns of one table as arrays, their rows in the same arbitrary order."""
    query = select(*(joined(cast(column, Integer)) for column in columns)).where(*conditions)
    return [split_integers(values) for values in connection.execute(query).one()]


def _count_rows(counts: Mapping[Any, int]) -> list[Row]:
    """By the first two columns, so that a page is visited once. A whole sort costs more."""
    rows: list[Row] = [(*key, count) for key, count in counts.items()]
    for column in (1, 0):
        rows.sort(key=itemgetter(column))
    return rows


@contextmanager
def _staged(connection: Connection, table: Table, rows: Iterable[Row]) -> Iterator[None]:
    """Hold rows in the temporary Postgres table `staged`."""
    connection.exec_driver_sql(f"CREATE TEMPORARY TABLE staged (LIKE {table.name})")
    _load(connection, table, "staged", rows)
    yield
    connection.exec_driver_sql("DROP TABLE staged")


def _load(
    connection: Connection, table: Table, name: str, rows: Iterable[Row], suffix: str = ""
) -> None:
    columns = ", ".join(column.name for column in table.columns)
    cursor: Any = connection.connection.cursor()
    with closing(cursor):
        if connection.dialect.name == "sqlite":
            marks = ", ".join("?" * len(table.columns))
            cursor.executemany(f"INSERT INTO {name} ({columns}) VALUES ({marks}){suffix}", rows)
        else:
            with cursor.copy(f"COPY {name} ({columns}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
