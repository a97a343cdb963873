"""Evidence from the encoder: a word's vector against each sense's."""

from __future__ import annotations

import logging

import numpy as np

from wsddb.arrays import GrowableArray
from wsddb.encoder.encoding import unit
from wsddb.encoder.model import load_starting_vectors
from wsddb.evidence.batch import Batch, Features
from wsddb.evidence.snapshot import Snapshot
from wsddb.lexicons.examples import sense_vectors
from wsddb.lexicons.inventory import load_vocabulary
from wsddb.lexicons.vectors import encode_document, missing_documents
from wsddb.storage import Connection, lexicons, vectors
from wsddb.storage.lexicons import NO_SENSE

UNRELATED = 0.55
"""The usual cosine between a word and the stored words of one of its other senses."""
ENOUGH = 3
"""This many stored words earn half the trust that very many would."""
WORDS_WORTH_A_WARNING = 10_000

log = logging.getLogger(__name__)


class ExampleVectors:
    """Each sense's unit vector from its examples and definition, fetched when it is first met."""

    def __init__(self, connection: Connection, snapshot: Snapshot) -> None:
        self._inventory, self._starting = snapshot.inventory, load_starting_vectors()
        self._rows = np.full(len(self._inventory.synset), -1)
        self._rows[0] = 0
        self._vectors = GrowableArray(np.zeros((1, self._starting.width), np.int8))

    def of(self, connection: Connection, senses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A table of vectors, and each sense's row. It is all zeros if nothing is known."""
        if len(missing := np.unique(senses[self._rows[senses] < 0])):
            self._rows[missing] = len(self._vectors.items) + np.arange(len(missing))
            self._vectors.extend(self._fetch(connection, missing))
        distinct, rows = np.unique(self._rows[senses], return_inverse=True)
        return unit(self._vectors.items[distinct].astype(np.float32)), rows

    def _fetch(self, connection: Connection, senses: np.ndarray) -> np.ndarray:
        inventory = self._inventory
        own = inventory.has_own_vector[senses]
        wanted = senses[own].tolist()
        stored = lexicons.vectors_of(connection, self._starting.identity, wanted)
        # As for a lexicon that was added without the encoder, or under another.
        if unstored := [s for s in wanted if s not in stored and inventory.lexicon[s] != NO_SENSE]:
            made = sense_vectors(
                connection, load_vocabulary(connection), lexicons.describe(connection, unstored)
            )
            stored |= {sense: vectors.as_bytes(vector).tobytes() for sense, vector in made}
        found = np.zeros((len(senses), self._starting.width), np.int8)
        packed = b"".join(stored.get(sense, bytes(found.shape[1])) for sense in wanted)
        found[own] = np.frombuffer(packed, np.int8).reshape(-1, found.shape[1])
        glosses = self._starting.vectors(inventory.wordnet_codes(inventory.synset[senses[~own]]))[
            :, 1
        ]
        found[~own] = vectors.as_bytes(glosses)
        return found


class EncodedEvidence:
    def __init__(self, connection: Connection, snapshot: Snapshot) -> None:
        inventory = snapshot.inventory
        self._inventory = inventory
        self._sense_counts = snapshot.sense_counts
        self._examples = snapshot.part(connection, ExampleVectors)
        self._starting = load_starting_vectors()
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
        self._means = GrowableArray(np.zeros((1, self._starting.width), np.float32))
        self._counts = GrowableArray(np.zeros(1))

    def prior(self, connection: Connection, batch: Batch) -> Features:
        return {}

    def context(self, connection: Connection, batch: Batch) -> Features:
        assert batch.vectors is not None
        candidates = batch.candidates
        nodes = np.flatnonzero(candidates.sizes > 1)
        words = batch.vectors[nodes, None]
        distinct, rows = np.unique(batch.synsets, return_inverse=True)
        starting = self._starting.vectors(self._inventory.wordnet_codes(distinct))
        trained, gloss = (candidates.dot(starting[:, i], rows, nodes, words)[:, 0] for i in (0, 1))

        table, rows = self._examples.of(connection, batch.senses)
        examples = candidates.dot(table, rows, nodes, words)[:, 0]
        slots = self._fetch(connection, batch.senses)
        cosines = candidates.dot(self._means.items, slots, nodes, words)[:, 0]
        # Stored words matter as far as they are all that is known of the sense.
        counts = self._counts.items[slots]
        share = counts / np.maximum(self._sense_counts[batch.senses], 1)
        trust = share * counts**2 / (counts**2 + ENOUGH**2)
        return {
            "encoder.sense": trained,
            "encoder.gloss": gloss,
            "examples.vector": examples,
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
