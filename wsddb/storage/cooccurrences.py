"""The counts of lemmas and of verb-noun pairs, and the association scores that they give."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import Connection, column, delete, select, table, union

from wsddb.storage import bulk, counts
from wsddb.storage.migrate import statement
from wsddb.storage.tables import (
    IS_LARGE,
    SMALL_COUNT,
    cooccurrence_counts,
    lemma_counts,
    logarithms,
    metadata,
    total_counts,
)

_view = table("v_cooccurrences", *map(column, ("verb", "noun", "count", "mi")))


class NounCount(NamedTuple):
    """A noun that stands near some verb."""

    noun: str
    times: int
    mi: float
    log_dice: float
    noun_count: int


class Pair(NamedTuple):
    verb: str
    noun: str
    times: int
    mi: float


@dataclass
class TextTally(counts.Tallies):
    """Of any text, tagged or not."""

    total_counts: counts.Counts = field(default_factory=Counter)
    lemma_counts: counts.Counts = field(default_factory=Counter)
    cooccurrence_counts: counts.Counts = field(default_factory=Counter)


def change(connection: Connection, added: TextTally, removed: TextTally) -> None:
    if added.total_counts or removed.total_counts:
        counts.change(connection, added, removed)
        update_logarithms(connection)


def update_logarithms(connection: Connection) -> None:
    """Call this after any change to the three tables, in the same transaction."""
    tables = (total_counts, lemma_counts, cooccurrence_counts)
    in_use = connection.scalars(union(*(select(t.c.count).where(IS_LARGE) for t in tables)))
    rows = [(count, math.log2(count)) for count in in_use]
    connection.execute(delete(logarithms).where(logarithms.c.count > SMALL_COUNT))
    bulk.insert(connection, logarithms, rows)


def stored_tally(connection: Connection) -> TextTally:
    tally = TextTally()
    for name, counter in tally.by_table():
        rows = connection.execute(select(metadata.tables[name]))
        counter.update({tuple(key): count for *key, count in rows})
    return tally


def word_count(connection: Connection) -> int:
    return connection.scalar(select(total_counts.c.count)) or 0


def verb_counts(connection: Connection, verbs: Sequence[str] | None = None) -> dict[str, int]:
    """How often these verbs, or all, were seen."""
    query = select(lemma_counts.c.lemma, lemma_counts.c.count).where(lemma_counts.c.pos == "v")
    if verbs is not None:
        query = query.where(lemma_counts.c.lemma.in_(verbs))
    return dict(connection.execute(query.order_by(lemma_counts.c.lemma)).all())


def nouns_of_verb(connection: Connection, verb: str, min_count: int = 1) -> list[NounCount]:
    rows = connection.execute(statement("verb_nouns"), {"verb": verb})
    return [NounCount(*row) for row in rows.all() if row[1] >= min_count]


def all_pairs(connection: Connection, min_count: int) -> list[Pair]:
    rows = connection.execute(select(_view).where(_view.c.count >= min_count))
    return [Pair(*row) for row in rows.all()]
