"""The tables that are sums over documents."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection, Executable, column, select

from wsddb.document import RelationType
from wsddb.storage import bulk, tables
from wsddb.storage.migrate import statement

FARTHEST_SENTENCE = 10
"""The discourse table counts repeats at this distance or more together."""


class Pairs(NamedTuple):
    """Training pairs, as columns. A sense of 0 marks a word that stands for itself."""

    head_lemmas: np.ndarray
    head_senses: np.ndarray
    modifier_lemmas: np.ndarray
    modifier_senses: np.ndarray
    times: np.ndarray


Counts = Counter[tuple[Any, ...]]
"""By a table's key."""


@dataclass
class Tallies:
    """What some text adds to tables of counts. Each field is named for its table."""

    def by_table(self) -> Iterator[tuple[str, Counts]]:
        return ((each.name, getattr(self, each.name)) for each in fields(self))


@dataclass
class Tally(Tallies):
    """Of sense tags."""

    sense_counts: Counts = field(default_factory=Counter)
    relation_counts: Counts = field(default_factory=Counter)
    clue_counts: Counts = field(default_factory=Counter)
    discourse_counts: Counts = field(default_factory=Counter)


def change(connection: Connection, added: Tallies, removed: Tallies) -> None:
    for name, counts in added.by_table():
        bulk.add_counts(connection, tables.metadata.tables[name], counts)
    for name, counts in removed.by_table():
        bulk.subtract_counts(connection, tables.metadata.tables[name], counts)


def sense_counts(connection: Connection) -> list[np.ndarray]:
    """The senses that were seen, and how often."""
    return bulk.integer_columns(connection, list(tables.sense_counts.c))


def discourse_counts(connection: Connection) -> Counts:
    rows = connection.execute(select(tables.discourse_counts))
    return Counter({tuple(key): count for *key, count in rows})


def training_pairs(connection: Connection, relation_type: RelationType) -> Pairs:
    rows = connection.execute(statement("training_pairs"), relation_type._asdict())
    columns = list(zip(*rows.all(), strict=True)) or [()] * len(Pairs._fields)
    return Pairs(*map(np.array, columns, (object, np.int64, object, np.int64, np.int64)))


def tagged_pairs(connection: Connection, relation_type: RelationType) -> list[np.ndarray]:
    """Just the senses and counts, of the pairs that have both senses. It is many times quicker."""
    columns = connection.execute(_tagged_pairs_query(), relation_type._asdict()).one()
    return [bulk.split_integers(values) for values in columns]


@cache
def _tagged_pairs_query() -> Executable:
    names = "head_sense_id", "modifier_sense_id", "count"
    pairs = statement("training_pairs").columns(*map(column, names)).subquery("pairs")
    head, modifier, _ = pairs.c
    return select(*map(bulk.joined, pairs.c)).where(head > 0, modifier > 0)


def clue_counts(
    connection: Connection, level: int, owners: Sequence[int]
) -> Iterator[tuple[int, str, str]]:
    """For each owner that has any: its features and their counts, each joined into one string."""
    table = tables.clue_counts
    query = (
        select(table.c.owner_id, bulk.joined(table.c.clue), bulk.joined(table.c.count))
        .where(table.c.level == level)
        .group_by(table.c.owner_id)
    )
    for some in bulk.chunks(owners):
        yield from connection.execute(query.where(table.c.owner_id.in_(some))).all()
