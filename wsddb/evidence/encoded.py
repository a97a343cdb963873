"""Evidence from the encoder: a word's vector against each sense's."""

from __future__ import annotations

import logging

import numpy as np

from wsddb.arrays import GrowableArray
from wsddb.encoder.model import StartingVectors
from wsddb.evidence.batch import Batch, Features
from wsddb.evidence.snapshot import Snapshot
from wsddb.lexicons.vectors import encode_document, missing_documents
from wsddb.storage import Connection, vectors

UNRELATED = 0.55
"""The usual cosine between a word and the stored words of one of its other senses."""
ENOUGH = 3
"""This many stored words earn half the trust that very many would."""
WORDS_WORTH_A_WARNING = 10_000

log = logging.getLogger(__name__)


class EncodedEvidence:
    def __init__(self, connection: Connection, snapshot: Snapshot) -> None:
        inventory = snapshot.inventory
        self._synset_codes = (inventory.synset_pos + 1) * 10**8 + inventory.offset
        self._sense_counts = snapshot.sense_counts
        self._starting = StartingVectors()
        identity = self._starting.identity

        # What the stored sums lack, or should not hold, is made up for in memory.
        self._corrections = vectors.Sums()
        missing = set(missing_documents(connection)) - set(snapshot.hidden)
        if sum(document.word_count for document in missing) > WORDS_WORTH_A_WARNING:
            log.warning(
                "Encoding stored text first; after `wsddb init` or an ingest, no run has to."
            )
        for document in missing:
            self._corrections.add_words(encode_document(connection, document))
        hidden = vectors.sums_of_documents(connection, [d.id for d in snapshot.hidden])
        self._corrections.merge(hidden[identity], sign=-1)

        self._slots = np.full(len(inventory.synset), -1)
        """Each sense's row below: 0 if it has no stored words, and -1 until it is fetched."""
        self._means = GrowableArray(self._starting.vectors(np.zeros(1, np.int64))[:, 0] * 0)
        self._counts = GrowableArray(np.zeros(1))

    def prior(self, connection: Connection, batch: Batch) -> Features:
        return {}

    def context(self, connection: Connection, batch: Batch) -> Features:
        assert batch.vectors is not None
        candidates = batch.candidates
        nodes = np.flatnonzero(candidates.sizes > 1)
        words = batch.vectors[batch.vector_of[nodes], None]
        distinct, rows = np.unique(batch.synsets, return_inverse=True)
        starting = self._starting.vectors(self._synset_codes[distinct])
        trained, gloss = (candidates.dot(starting[:, i], rows, nodes, words)[:, 0] for i in (0, 1))

        slots = self._fetch(connection, batch.senses)
        cosines = candidates.dot(self._means.items, slots, nodes, words)[:, 0]
        # Stored words matter as far as they are all that is known of the sense.
        counts = self._counts.items[slots]
        share = counts / np.maximum(self._sense_counts[batch.senses], 1)
        trust = share * counts**2 / (counts**2 + ENOUGH**2)
        return {
            "encoder.sense": trained,
            "encoder.gloss": gloss,
            "encoder.stored": trust * np.maximum(cosines - UNRELATED, 0),
        }

    def _fetch(self, connection: Connection, senses: np.ndarray) -> np.ndarray:
        missing = np.unique(senses[self._slots[senses] < 0])
        self._slots[missing] = 0
        seen = missing[self._sense_counts[missing] > 0].tolist()
        sums = vectors.stored_sums(connection, self._starting.identity, seen)
        for sense in self._corrections.counts.keys() & seen:
            sums.add(sense, self._corrections.totals[sense], self._corrections.counts[sense])
        if found := [sense for sense, count in sums.counts.items() if count]:
            totals = np.array([sums.totals[sense] for sense in found], np.float32)
            self._slots[found] = len(self._counts.items) + np.arange(len(found))
            self._means.extend(totals / np.linalg.norm(totals, axis=1, keepdims=True))
            self._counts.extend(np.array([sums.counts[sense] for sense in found]))
        return self._slots[senses]
