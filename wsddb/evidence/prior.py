"""How likely each sense is before its context is read: by its share, its counts and its order."""

from __future__ import annotations

import numpy as np

from wsddb.arrays import Ragged
from wsddb.evidence.batch import Batch, Features
from wsddb.evidence.snapshot import Snapshot
from wsddb.storage import Connection
from wsddb.storage.lexicons import WORDNET

ORDER_WORTH = 10
"""WordNet's order of a word's senses counts half once the word has been seen this often."""


def shares(snapshot: Snapshot, candidates: Ragged, senses: np.ndarray) -> np.ndarray:
    """Each candidate's percentage of its word's uses. Counts and order stand in for an estimate."""
    inventory = snapshot.inventory
    guessed = candidates.normalise(snapshot.sense_counts[senses] + (1.0 + candidates.rank) ** -1.5)
    estimated = inventory.share[senses]
    return 100 * candidates.normalise(
        np.where(np.isnan(estimated), 100 * guessed, estimated) + 1e-3
    )


class PriorEvidence:
    def __init__(self, connection: Connection, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._synset_counts = np.bincount(snapshot.inventory.synset, snapshot.sense_counts)

    def prior(self, connection: Connection, batch: Batch) -> Features:
        return self.features(batch.candidates, batch.senses, batch.has_capital)

    def features(self, candidates: Ragged, senses: np.ndarray, has_capital: np.ndarray) -> Features:
        inventory, seen = self._snapshot.inventory, self._snapshot.sense_counts[senses]
        share = shares(self._snapshot, candidates, senses)
        word_seen = candidates.spread(candidates.sum(seen))
        # SemCor and WordNet's order know nothing of an added sense, so its share speaks for them.
        is_added = inventory.lexicon[senses] != WORDNET
        unseen = is_added * word_seen * share / 100
        rank = np.where(
            is_added, np.minimum(np.sqrt(100 / share) - 1, candidates.rank), candidates.rank
        )
        capital = np.where(candidates.spread(has_capital), 1.0, -1.0)
        return {
            "prior.share": np.log(share + 1),
            "prior.sense": np.log(seen + unseen + 0.5),
            "prior.seen": np.minimum(seen + unseen, 1),
            "prior.synset": np.log(self._synset_counts[inventory.synset[senses]] + unseen + 0.5),
            "prior.order": -np.log1p(rank) * ORDER_WORTH / (ORDER_WORTH + word_seen),
            "prior.capital": inventory.capitalised[senses] * capital,
            "prior.added": is_added.astype(float),
        }

    def context(self, connection: Connection, batch: Batch) -> Features:
        return {}
