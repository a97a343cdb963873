"""Many rows at a time, by each database's quickest route."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    Table,
    Text,
    bindparam,
    cast,
    delete,
    func,
    select,
    update,
)

Row = Sequence[Any]

SEPARATOR = "\t"
"""Joins text values that come back in one string. Analysis leaves no white space in them."""

IN_LIST_LENGTH = 5000


def insert(connection: Connection, table: Table, rows: Iterable[Row]) -> None:
    """Insert rows whose values are in the order of the table's columns."""
    _load(connection, table, table.name, rows)


def add_counts(connection: Connection, table: Table, counts: Mapping[Any, int]) -> None:
    """Add to a table of counts. Each key is a tuple of the table's key columns."""
    rows = [(*key, count) for key, count in sorted(counts.items())]
    keys = ", ".join(column.name for column in table.primary_key)
    merge = f" ON CONFLICT ({keys}) DO UPDATE SET count = {table.name}.count + excluded.count"
    if connection.dialect.name == "sqlite":
        _load(connection, table, table.name, rows, merge)
    elif rows:
        connection.exec_driver_sql(f"CREATE TEMPORARY TABLE arriving (LIKE {table.name})")
        _load(connection, table, "arriving", rows)
        connection.exec_driver_sql(f"INSERT INTO {table.name} SELECT * FROM arriving{merge}")
        connection.exec_driver_sql("DROP TABLE arriving")


def subtract_counts(connection: Connection, table: Table, counts: Mapping[Any, int]) -> None:
    names = [f"old_{column.name}" for column in table.primary_key]
    rows = [dict(zip(names, key, strict=True), amount=n) for key, n in sorted(counts.items())]
    if not rows:
        return
    same_key = [c == bindparam(name) for c, name in zip(table.primary_key, names, strict=True)]
    amount = bindparam("amount", type_=Integer)
    connection.execute(delete(table).where(*same_key, table.c.count == amount), rows)
    connection.execute(update(table).where(*same_key).values(count=table.c.count - amount), rows)


def next_id(connection: Connection, table: Table) -> int:
    """The first unused id. It stays unused because writers take turns."""
    return (connection.scalar(select(func.max(table.c.id))) or 0) + 1


def chunks(values: Sequence[Any]) -> Iterable[Sequence[Any]]:
    """Pieces short enough for an IN list."""
    return (values[i : i + IN_LIST_LENGTH] for i in range(0, len(values), IN_LIST_LENGTH))


def joined(column: ColumnElement[Any]) -> ColumnElement[str]:
    """A column's values as one string, which crosses the driver many times faster than rows."""
    return func.aggregate_strings(cast(column, Text), SEPARATOR)


def split_integers(text: str | None) -> np.ndarray:
    return np.fromstring(text or "", dtype=np.int64, sep=SEPARATOR)


def integer_columns(
    connection: Connection, columns: Sequence[ColumnElement[Any]], *conditions: Any
) -> list[np.ndarray]:
    """Whole columns of one table as arrays, their rows in the same arbitrary order."""
    query = select(*(joined(cast(column, Integer)) for column in columns)).where(*conditions)
    return [split_integers(text) for text in connection.execute(query).one()]


def _load(
    connection: Connection, table: Table, name: str, rows: Iterable[Row], suffix: str = ""
) -> None:
    columns = ", ".join(column.name for column in table.columns)
    cursor: Any = connection.connection.cursor()
    if connection.dialect.name == "sqlite":
        marks = ", ".join("?" * len(table.columns))
        cursor.executemany(f"INSERT INTO {name} ({columns}) VALUES ({marks}){suffix}", rows)
    else:
        with cursor.copy(f"COPY {name} ({columns}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
    cursor.close()
