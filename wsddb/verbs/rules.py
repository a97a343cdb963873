"""The two ways to choose among a verb's senses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from wsddb.arrays import row_softmax
from wsddb.learn.counting import nouns_near, without_punctuation
from wsddb.storage.verb_clusters import StoredVerb
from wsddb.verbs import check_rule
from wsddb.verbs.associations import Associations
from wsddb.verbs.contexts import (
    WEIGHT_OF_KIND,
    Feature,
    FeatureReader,
    Occurrence,
    stored_occurrences,
)
from wsddb.verbs.cues import relatives

MOST_OWN_SENTENCES = 10_000
MOST_CUE_SENTENCES = 1_500
MOST_BORROWED_SENTENCES = 100
BORROWED = 0.4
"""What a sentence of a cue's relative is worth, against one of the cue's own."""
DECIDING_NOUNS = 3
TEMPERATURE = 3.0
"""Scores are divided by this, so that confidence is about the share of right answers."""


class Choice(NamedTuple):
    sense: int
    """An index into the verb's senses."""
    confidence: float
    nouns: tuple[str, ...]
    """Those that did most to put this sense ahead of the next."""


class Seed(NamedTuple):
    """The occurrences that stand for a sense: its cue's, and those of the cue's relatives."""

    own: list[Occurrence]
    borrowed: list[Occurrence]


class Rule(Protocol):
    def choose(self, occurrences: Sequence[Occurrence]) -> Sequence[Choice | None]: ...


class PublishedRule:
    """The sense with the largest sum of MI over the nouns nearby; no answer if none is ahead."""

    def __init__(self, weights: Iterable[dict[str, float]]) -> None:
        self._weights = list(weights)

    def choose(self, occurrences: Sequence[Occurrence]) -> list[Choice | None]:
        return [self._choose(nouns_around(occurrence)) for occurrence in occurrences]

    def _choose(self, nouns: list[str]) -> Choice | None:
        shares = np.array([[sense.get(noun, 0.0) for sense in self._weights] for noun in nouns])
        scores = shares.sum(axis=0)
        if not nouns or np.count_nonzero(scores == scores.max()) > 1:
            return None
        return _choice(scores / scores.sum(), nouns, shares)


class GrownRule:
    """Always answers, from features learned on the cues' sentences and then on the verb's own."""

    def __init__(
        self,
        reader: FeatureReader,
        own: Sequence[Occurrence],
        seeds: Sequence[Seed],
        hidden: Collection[str],
    ) -> None:
        from scipy import sparse

        from wsddb.verbs.growth import learn

        self._reader, self._hidden = reader, hidden
        index: dict[Feature, int] = {}
        groups = [
            [[index.setdefault(feature, len(index)) for feature in features] for features in read]
            for read in (
                reader.read(occurrences, hidden)
                for occurrences in (own, *(s.own + s.borrowed for s in seeds))
            )
        ]
        matrices = []
        for rows in groups:
            columns, ends = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
            shape = len(rows), len(index)
            matrices.append(sparse.csr_array((np.ones(len(columns)), columns, ends), shape))
        weights = np.array([WEIGHT_OF_KIND[feature[0]] for feature in index])
        trust = [np.repeat([1, BORROWED], [len(s.own), len(s.borrowed)]) for s in seeds]
        self._index, self._model = index, learn(matrices[0], matrices[1:], trust, weights)

    def choose(self, occurrences: Sequence[Occurrence]) -> list[Choice | None]:
        return [self._choose(features) for features in self._reader.read(occurrences, self._hidden)]

    def _choose(self, features: dict[Feature, str]) -> Choice:
        known = {
            self._index[feature]: noun
            for feature, noun in features.items()
            if feature in self._index
        }
        shares = self._model.shares(list(known))
        scores = (shares.sum(axis=0) + self._model.bias) / TEMPERATURE
        return _choice(row_softmax(scores), known.values(), shares)


class Rules:
    """Makes a rule for each verb, from one state of the database."""

    def __init__(self, associations: Associations) -> None:
        self._associations = associations

    def make(self, name: str, clusters: StoredVerb) -> Rule:
        if check_rule(name) == "published":
            senses = clusters.senses
            return PublishedRule({n.noun: n.weight for n in sense.nouns} for sense in senses)
        verbs = self._associations.real_verbs(clusters.verb_set.verb)
        own = [o for v in verbs for o in self._read(v, MOST_OWN_SENTENCES)]
        cues = clusters.verb_set.cues
        seeds = [self._seed(cue, avoid={*verbs, *cues}) for cue in cues]
        return GrownRule(self._reader, own, seeds, frozenset(verbs))

    def _seed(self, cue: str, avoid: Collection[str]) -> Seed:
        others = relatives(self._associations, cue, avoid)
        borrowed = [o for other in others for o in self._read(other, MOST_BORROWED_SENTENCES)]
        return Seed(self._read(cue, MOST_CUE_SENTENCES), borrowed)

    def _read(self, verb: str, most: int) -> list[Occurrence]:
        associations = self._associations
        return stored_occurrences(associations.connection, verb, most, associations.corpora)

    @cached_property
    def _reader(self) -> FeatureReader:
        return FeatureReader(self._associations)


def nouns_around(occurrence: Occurrence) -> list[str]:
    words, verb = without_punctuation(occurrence.sentence), occurrence.word
    return nouns_near(words, next(i for i, word in enumerate(words) if word is verb))


def _choice(probabilities: np.ndarray, nouns: Iterable[str], shares: np.ndarray) -> Choice:
    best, second = np.argsort(-probabilities, kind="stable")[:2]
    leads: Counter[str] = Counter()
    for noun, lead in zip(nouns, (shares[:, best] - shares[:, second]).tolist(), strict=True):
        leads[noun] += lead
    deciding = [noun for noun, lead in leads.most_common() if noun and lead > 0]
    return Choice(int(best), float(probabilities[best]), tuple(deciding[:DECIDING_NOUNS]))
