"""Evidence from counts: how often each sense was seen, and with which features."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from zlib import crc32

import numpy as np

from wsddb.analysis.features import LEVELS, Level
from wsddb.arrays import CountTable, Ragged
from wsddb.evidence.batch import Batch, FeatureColumn, Features
from wsddb.evidence.snapshot import Snapshot
from wsddb.storage import Connection, counts, lexicons
from wsddb.storage.bulk import SEPARATOR, split_integers

KIND_OF_FEATURE = {
    "partners": "partners",
    "grammar": "grammar",
    "arguments": "grammar",
    "form": "grammar",
    "adjacent": "nearby",
    "farther": "nearby",
    "topic": "nearby",
}

EXAMPLES_SMOOTHING = 0.5


class CountedEvidence:
    def __init__(self, connection: Connection, snapshot: Snapshot) -> None:
        self._inventory = inventory = snapshot.inventory
        senses = np.arange(len(inventory.synset))
        self._totals = {
            level: np.bincount(inventory.owners(level, senses), snapshot.sense_counts)
            for level in Level
        }
        self._counts = CountTable()
        self._numbers = {level: np.zeros(len(self._totals[level]), np.int64) for level in Level}
        """Each owner's number in the table of counts, or 0 if it has not been fetched."""
        self._hidden: dict[tuple[int, int], dict[str, int]] = {}
        for (level, owner, feature), times in snapshot.hidden_counts.clue_counts.items():
            self._hidden.setdefault((level, owner), {})[feature] = times

    def prior(self, connection: Connection, batch: Batch) -> Features:
        return {}

    def context(self, connection: Connection, batch: Batch) -> Features:
        words, candidates = batch.candidates.select(np.flatnonzero(batch.candidates.sizes > 1))
        weighed = self.weigh(connection, batch.features, words, batch.senses[candidates])
        return {
            name: np.bincount(candidates[owner], terms, minlength=batch.candidates.total)
            for name, owner, terms in weighed
        }

    def weigh(
        self,
        connection: Connection,
        features: list[FeatureColumn],
        words: Ragged,
        senses: np.ndarray,
    ) -> Iterable[tuple[str, np.ndarray, np.ndarray]]:
        """For each kind of feature: its name, and the candidate and value of each term."""
        known = {}
        for level in Level:
            owner = self._inventory.owners(level, senses)
            numbers, totals = self._fetch(connection, level, owner), self._totals[level][owner]
            shares = totals / np.maximum(words.spread(words.sum(totals)), 1)
            chosen = np.flatnonzero(totals)  # every term of an owner never seen is 0
            known[level] = chosen, numbers[chosen], shares[chosen]
        for (kind, level), column in zip(LEVELS.items(), features, strict=True):
            chosen, numbers, shares = known[level]
            terms, ratios = _log_ratios(
                self._counts, column, words.owner[chosen], numbers, shares, 1
            )
            yield (
                f"{KIND_OF_FEATURE[kind]}.{kind}.{level.name.lower()}",
                terms.spread(chosen),
                ratios,
            )

    def _fetch(self, connection: Connection, level: Level, wanted: np.ndarray) -> np.ndarray:
        numbers = self._numbers[level]
        missing = np.unique(wanted[(numbers[wanted] == 0) & (self._totals[level][wanted] > 0)])
        if len(missing):
            rows = list(counts.clue_counts(connection, level.value, missing.tolist()))
            for owner in missing.tolist() if self._hidden else ():
                if hidden := self._hidden.get((level, owner)):
                    negated = SEPARATOR.join(str(-times) for times in hidden.values())
                    rows.append((owner, SEPARATOR.join(hidden), negated))
            sizes = [times.count(SEPARATOR) + 1 for _, _, times in rows]
            groups = np.repeat(np.searchsorted(missing, [row[0] for row in rows]), sizes)
            codes = _codes(SEPARATOR.join(row[1] for row in rows))
            times = split_integers(SEPARATOR.join(row[2] for row in rows))
            numbers[missing] = self._counts.add(len(missing), groups, codes, times)
        return numbers[wanted]


class ExampleEvidence:
    """The same, from the lexicons' examples. Their relations with other words are among these."""

    def __init__(self, connection: Connection, snapshot: Snapshot) -> None:
        self._counts = CountTable()
        self._numbers, self._totals = np.zeros((2, len(snapshot.inventory.synset)), np.int64)
        self._is_fetched = ~snapshot.inventory.has_own_vector

    def prior(self, connection: Connection, batch: Batch) -> Features:
        return {}

    def context(self, connection: Connection, batch: Batch) -> Features:
        words, candidates = batch.candidates.select(np.flatnonzero(batch.candidates.sizes > 1))
        senses = batch.senses[candidates]
        self._fetch(connection, np.unique(senses[~self._is_fetched[senses]]))
        totals = self._totals[senses]
        shares = totals / np.maximum(words.spread(words.sum(totals)), 1)
        chosen, found = np.flatnonzero(totals), {}
        known = words.owner[chosen], self._numbers[senses[chosen]], shares[chosen]
        for kind, column in zip(LEVELS, batch.features, strict=True):
            terms, ratios = _log_ratios(self._counts, column, *known, EXAMPLES_SMOOTHING)
            owners = terms.spread(candidates[chosen])
            found[f"examples.{kind}"] = np.bincount(owners, ratios, batch.candidates.total)
        return found

    def _fetch(self, connection: Connection, senses: np.ndarray) -> None:
        if rows := lexicons.features_of(connection, senses.tolist()):
            ids, totals, features = map(list, zip(*rows, strict=True))
            groups = Ragged([text.count(SEPARATOR) + 1 for text in features]).owner
            codes = _codes(SEPARATOR.join(text or "-" for text in features))
            self._numbers[ids] = self._counts.add(len(ids), groups, codes, np.ones(len(codes)))
            self._totals[ids] = totals
        self._is_fetched[senses] = True


def _log_ratios(
    table: CountTable,
    column: FeatureColumn,
    words: np.ndarray,
    numbers: np.ndarray,
    shares: np.ndarray,
    smoothing: float,
) -> tuple[Ragged, np.ndarray]:
    """For each candidate, given as its word, its number in the table and its share of the word's
    uses: the log of each feature's count over what it would be if it told the senses not apart."""
    terms, feature = Ragged(column.sizes).select(words)
    seen = table.get(terms.spread(numbers), _column_codes(column.joined)[feature])
    expected = np.bincount(feature, seen)[feature] * terms.spread(shares)
    return terms, np.log((seen + smoothing) / (expected + smoothing))


def _codes(features: str) -> np.ndarray:
    """Features are told apart by a 32-bit hash. One owner has too few for a clash to matter."""
    parts = features.encode(errors="replace").split(SEPARATOR.encode()) if features else []
    return np.fromiter(map(crc32, parts), dtype=np.int64, count=len(parts))


_column_codes = lru_cache(maxsize=len(LEVELS))(_codes)
"""Both kinds of evidence ask for the same batch's."""
