"""The stored clusters: for each verb, what was asked for and the senses that were found."""

from __future__ import annotations

import json
from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update

from wsddb.storage import bulk
from wsddb.storage.migrate import statement
from wsddb.storage.tables import verb_sense_nouns, verb_senses, verb_sets


class VerbSet(NamedTuple):
    """A verb, one cue verb for each sense that it should have, and how to cluster them."""

    verb: str
    cues: tuple[str, ...]
    learn_weights: bool = True
    min_count: int | None = None
    """How often a pair must be seen. By default it follows the corpus's size."""
    corpora: tuple[str, ...] = ()
    """Saved corpora to read as well as the ingested text."""


class Outcome(StrEnum):
    SPLIT = "split"
    WEIGHTED = "split with term weights"
    UNSPLIT = "does not split"
    RARE = "too rare"


class Noun(NamedTuple):
    noun: str
    weight: float
    """Its MI with this sense of the verb, after term weights."""
    cue_weight: float
    """The same with the cue, or 0."""


class StoredSense(NamedTuple):
    number: int
    cue: str
    deviation: float
    sense_id: int | None
    """The verb's nearest sense in WordNet."""
    nouns: list[Noun]


@dataclass(frozen=True)
class StoredVerb:
    verb_set: VerbSet
    outcome: Outcome
    senses: list[StoredSense] = field(default_factory=list)
    """One for each cue; none if some verb of the set is too rare."""
    alpha: float = 1.0
    beta: float = 1.0


def verb_sets_by_digest(connection: Connection) -> dict[VerbSet, str]:
    """The stored sets, each with the digest of the corpus that it was last clustered on."""
    return {
        VerbSet(
            row.verb,
            tuple(row.cues.split()),
            row.learn_weights,
            row.min_count,
            tuple(json.loads(row.corpora)),
        ): (row.corpus_digest)
        for row in connection.execute(select(verb_sets).order_by(verb_sets.c.verb))
    }


def load(connection: Connection, verb_set: VerbSet) -> StoredVerb:
    verb = verb_set.verb
    nouns = defaultdict(list)
    for row in connection.execute(statement("verb_sense_nouns"), {"verb": verb}).all():
        nouns[row.sense].append(Noun(row.noun, row.weight, row.cue_weight))
    query = select(verb_senses).where(verb_senses.c.verb == verb).order_by(verb_senses.c.number)
    senses = [
        StoredSense(row.number, row.cue, row.deviation, row.sense_id, nouns[row.number])
        for row in connection.execute(query)
    ]
    row = connection.execute(select(verb_sets).where(verb_sets.c.verb == verb)).one()
    return StoredVerb(verb_set, Outcome(row.outcome), senses, row.alpha, row.beta)


def save(connection: Connection, clusters: StoredVerb, corpus_digest: str) -> None:
    """Replace whatever is stored for the verb."""
    verb, cues, *settings, corpora = clusters.verb_set
    remove(connection, verb)
    learned = clusters.outcome.value, clusters.alpha, clusters.beta, corpus_digest
    row = verb, " ".join(cues), *settings, *learned, json.dumps(corpora)
    bulk.insert(connection, verb_sets, [row])
    senses = [(verb, s.number, s.cue, s.deviation, s.sense_id) for s in clusters.senses]
    bulk.insert(connection, verb_senses, senses)
    nouns = [(verb, sense.number, *noun) for sense in clusters.senses for noun in sense.nouns]
    bulk.insert(connection, verb_sense_nouns, nouns)


def mark_stale(connection: Connection) -> None:
    """Have every set clustered again, though the text is the same."""
    connection.execute(update(verb_sets).values(corpus_digest=""))


def remove(connection: Connection, verb: str) -> bool:
    return bool(connection.execute(delete(verb_sets).where(verb_sets.c.verb == verb)).rowcount)
