"""Mutual information between verbs and nouns, read once from one state of the database."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wsddb.storage import Connection
from wsddb.verbs.counts import counts_of
from wsddb.verbs.overlap import STRONG_MU

MIN_COUNTS = ((2_000_000, 3), (200_000, 2), (0, 1))
"""From this many words, a pair must be seen this often; MI flatters what was seen by chance."""


class Links(NamedTuple):
    """Every pair that is frequent enough, as parallel arrays."""

    verb_names: dict[str, int]
    noun_names: dict[str, int]
    verbs: np.ndarray
    nouns: np.ndarray
    mu: np.ndarray


class Associations:
    """`merged` names pseudo-verbs, each of which stands for several real verbs. `corpora` names
    saved corpora to read as well as the ingested text."""

    def __init__(
        self,
        connection: Connection,
        min_count: int | None = None,
        merged: Mapping[str, Sequence[str]] | None = None,
        corpora: tuple[str, ...] = (),
    ) -> None:
        self.connection, self.corpora = connection, corpora
        self.counts = counts_of(connection, corpora)
        self.words = self.counts.words
        self.min_count = min_count or next(n for size, n in MIN_COUNTS if self.words >= size)
        self._merged = merged or {}
        self._mu: dict[str, dict[str, float]] = {}

    def real_verbs(self, verb: str) -> Sequence[str]:
        return self._merged.get(verb, [verb])

    def count(self, verb: str) -> int:
        return sum(self.counts.verb_counts(self.real_verbs(verb)).values())

    def mu(self, verb: str) -> dict[str, float]:
        """The verb's MI with each noun that it was seen with often enough."""
        if verb not in self._mu:
            if verb in self._merged:
                self._mu[verb] = self._merged_mu(verb)
            else:
                partners = self.counts.nouns_of_verb(verb, self.min_count)
                self._mu[verb] = {partner.noun: partner.mi for partner in partners}
        return self._mu[verb]

    def matrix(self, verbs: Sequence[str]) -> tuple[list[str], np.ndarray]:
        """The nouns of these verbs, and a row of MI for each verb with NaN for unseen pairs."""
        rows = [self.mu(verb) for verb in verbs]
        nouns = sorted({noun for row in rows for noun in row})
        return nouns, np.array([[row.get(noun, np.nan) for noun in nouns] for row in rows])

    def vouches(self, verbs: Sequence[str], nouns: Sequence[str], hidden: str) -> np.ndarray:
        """For each noun, whether it goes strongly with another verb similar to all of `verbs`."""
        links = self.links
        is_strong = links.mu >= STRONG_MU
        similar = ~self.verb_mask([*verbs, *self.real_verbs(hidden)])
        for verb in verbs:
            # No coordinate is negative, so Sim > 0 just where two verbs share a strong noun.
            own = [noun for noun, mu in self.mu(verb).items() if mu >= STRONG_MU]
            sharing = links.verbs[is_strong & _mask(links.noun_names, own)[links.nouns]]
            similar &= np.bincount(sharing, minlength=len(similar)) > 0
        vouched = set(links.nouns[is_strong & similar[links.verbs]].tolist())
        return np.array([links.noun_names.get(noun) in vouched for noun in nouns], bool)

    def verb_mask(self, verbs: Iterable[str]) -> np.ndarray:
        return _mask(self.links.verb_names, verbs)

    @cached_property
    def links(self) -> Links:
        pairs = sorted(self.counts.all_pairs(self.min_count))
        verbs: dict[str, int] = {}
        nouns: dict[str, int] = {}
        return Links(
            verbs,
            nouns,
            np.array([verbs.setdefault(pair.verb, len(verbs)) for pair in pairs], int),
            np.array([nouns.setdefault(pair.noun, len(nouns)) for pair in pairs], int),
            np.array([pair.mi for pair in pairs]),
        )

    def _merged_mu(self, verb: str) -> dict[str, float]:
        times: Counter[tuple[str, int]] = Counter()
        for part in self._merged[verb]:
            for partner in self.counts.nouns_of_verb(part):
                times[partner.noun, partner.noun_count] += partner.times
        verb_count = self.count(verb)
        return {
            noun: math.log2(n * self.words / (verb_count * noun_count))
            for (noun, noun_count), n in times.items()
            if n >= self.min_count
        }


def _mask(index: Mapping[str, int], names: Iterable[str]) -> np.ndarray:
    mask = np.zeros(len(index), bool)
    mask[[index[name] for name in names if name in index]] = True
    return mask
