"""The counts of lemmas and of verb-noun pairs, and the association scores that they give."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any

from sqlalchemy import Connection, delete, select, union

from wsddb.storage import bulk
from wsddb.storage.tables import metadata
from wsddb.storage.verb_tables import (
    IS_LARGE,
    SMALL_COUNT,
    cooccurrence_counts,
    lemma_counts,
    logarithms,
    total_counts,
)


@dataclass
class TextTally:
    """What some text adds to each of these tables. The keys are the tables' keys, as tuples."""

    total_counts: Counter[tuple[Any, ...]] = field(default_factory=Counter)
    lemma_counts: Counter[tuple[Any, ...]] = field(default_factory=Counter)
    cooccurrence_counts: Counter[tuple[Any, ...]] = field(default_factory=Counter)

    def by_table(self) -> Iterator[tuple[str, Counter[tuple[Any, ...]]]]:
        return ((column.name, getattr(self, column.name)) for column in fields(self))


def change(connection: Connection, added: TextTally, removed: TextTally) -> None:
    if not added.total_counts and not removed.total_counts:
        return
    for name, counts in added.by_table():
        bulk.add_counts(connection, metadata.tables[name], counts)
    for name, counts in removed.by_table():
        bulk.subtract_counts(connection, metadata.tables[name], counts)
    update_logarithms(connection)


def update_logarithms(connection: Connection) -> None:
    """Call this after any change to the three tables, in the same transaction."""
    tables = (total_counts, lemma_counts, cooccurrence_counts)
    in_use = connection.scalars(union(*(select(table.c.count).where(IS_LARGE) for table in tables)))
    rows = [(count, math.log2(count)) for count in in_use]
    connection.execute(delete(logarithms).where(logarithms.c.count > SMALL_COUNT))
    bulk.insert(connection, logarithms, rows)
