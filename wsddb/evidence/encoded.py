"""Evidence from the encoder: a word's vector against each sense's."""

from __future__ import annotations

import numpy as np

from wsddb.arrays import GrowableArray, Ragged
from wsddb.encoder.encoding import unit
from wsddb.encoder.model import load_starting_vectors
from wsddb.evidence.batch import Batch, Features
from wsddb.evidence.snapshot import Snapshot
from wsddb.lexicons.examples import sense_vectors
from wsddb.lexicons.inventory import load_vocabulary
from wsddb.storage import Connection, lexicons, vectors
from wsddb.storage.lexicons import NO_SENSE

NAMES = ("encoder.sense", "examples.vector")


class EncodedEvidence:
    """A sense has two vectors: the one trained with the encoder, and the mean of its examples'.

    They are fetched when it is first met. Either is all zeros if nothing is known.
    """

    def __init__(self, connection: Connection, snapshot: Snapshot) -> None:
        self._inventory, self._starting = snapshot.inventory, load_starting_vectors()
        self._rows = np.full(len(self._inventory.synset), -1)
        self._rows[0] = 0
        self._vectors = GrowableArray(np.zeros((1, len(NAMES), self._starting.width), np.float32))

    def prior(self, connection: Connection, batch: Batch) -> Features:
        return {}

    def context(self, connection: Connection, batch: Batch) -> Features:
        assert batch.vectors is not None
        cosines = self.cosines(connection, batch.candidates, batch.senses, batch.vectors)
        return dict(zip(NAMES, cosines.T, strict=True))

    def cosines(
        self, connection: Connection, candidates: Ragged, senses: np.ndarray, words: np.ndarray
    ) -> np.ndarray:
        """Between each candidate's two vectors and its word's: float32 [candidates, 2]."""
        rows, every = self._rows_of(connection, senses), np.arange(len(words))
        tables = self._vectors.items.swapaxes(0, 1)
        return np.hstack([candidates.dot(table, rows, every, words[:, None]) for table in tables])

    def vectors(self, connection: Connection, senses: np.ndarray) -> np.ndarray:
        rows = self._rows_of(connection, senses)
        return self._vectors.items[rows]

    def _rows_of(self, connection: Connection, senses: np.ndarray) -> np.ndarray:
        if len(missing := np.unique(senses[self._rows[senses] < 0])):
            fetched = self._fetch(connection, missing)
            self._rows[missing] = len(self._vectors.items) + np.arange(len(missing))
            self._vectors.extend(fetched)
        return self._rows[senses]

    def _fetch(self, connection: Connection, senses: np.ndarray) -> np.ndarray:
        inventory = self._inventory
        # Where a word has no examples, the model's vectors of its glosses stand in.
        found = self._starting.vectors(inventory.wordnet_codes(inventory.synset[senses]))
        own = inventory.has_own_vector[senses]
        wanted = senses[own].tolist()
        stored = lexicons.vectors_of(connection, self._starting.identity, wanted)
        # As for a lexicon that was added without the encoder, or under another.
        if unstored := [s for s in wanted if s not in stored and inventory.lexicon[s] != NO_SENSE]:
            described = lexicons.describe(connection, unstored)
            made = sense_vectors(connection, load_vocabulary(connection), described)
            stored |= {sense: vectors.as_bytes(vector).tobytes() for sense, vector in made}
        width = self._starting.width
        packed = b"".join(stored.get(sense, bytes(width)) for sense in wanted)
        found[own, 1] = unit(np.frombuffer(packed, np.int8).reshape(-1, width).astype(np.float32))
        # A sense that training never saw has only its examples to go by.
        is_untrained = ~found[:, 0].any(axis=1)
        found[is_untrained, 0] = found[is_untrained, 1]
        return found
