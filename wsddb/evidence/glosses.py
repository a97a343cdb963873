"""Evidence from WordNet alone: how well each sense's profile fits the words around."""

from __future__ import annotations

import numpy as np

from wsddb.arrays import GrowableArray, Ragged
from wsddb.evidence.batch import Batch, Features
from wsddb.evidence.snapshot import Snapshot
from wsddb.lexicons.inventory import by_id
from wsddb.storage import Connection
from wsddb.storage import lexicons as stored

WINDOWS = {"close": 2, "wide": 12, "block": 1 << 30}
"""How many content words on each side make up each context. None leaves the word's block."""

PAIRS_AT_ONCE = 512

COMMON = 100
"""A word seen this often in training counts half as much as a new one in a context."""


class Profiles:
    """The profiles of the synsets met so far."""

    def __init__(self, synset_count: int) -> None:
        self._slots = np.full(synset_count, -1)
        self._slots[0] = 0
        self.sizes = GrowableArray(np.zeros((1, 3), np.float32))
        self.vectors = GrowableArray(np.zeros((1, stored.PROFILE_VECTOR_SIZE), np.int8))
        self.scales = GrowableArray(np.zeros(1, np.float32))
        """What makes each vector a unit one."""
        self.terms, self.weights = (
            GrowableArray(np.zeros(0, np.int32)),
            GrowableArray(np.zeros(0, np.float32)),
        )
        self.term_counts = GrowableArray(np.zeros(1, np.int64))

    def slots(self, connection: Connection, synsets: np.ndarray) -> np.ndarray:
        missing = np.unique(synsets[self._slots[synsets] < 0])
        if len(missing):
            ids, *sizes, vectors, terms = zip(
                *stored.profiles(connection, missing.tolist()), strict=True
            )
            self._slots[list(ids)] = len(self.sizes.items) + np.arange(len(ids))
            self.sizes.extend(np.array(sizes).T)
            whole = np.frombuffer(b"".join(vectors), np.int8).reshape(len(ids), -1)
            self.vectors.extend(whole)
            self.scales.extend(_scales(whole.astype(np.float32)))
            weighted = np.frombuffer(b"".join(terms), stored.PROFILE_TERM)
            self.terms.extend(weighted["term"])
            self.weights.extend(weighted["weight"])
            self.term_counts.extend(np.array([*map(len, terms)]) // stored.PROFILE_TERM.itemsize)
        return self._slots[synsets]


class GlossEvidence:
    def __init__(self, connection: Connection, snapshot: Snapshot) -> None:
        self._sense_counts = snapshot.sense_counts
        self._profiles = Profiles(len(snapshot.inventory.offset))
        self._term = by_id(*stored.terms(connection))

    def prior(self, connection: Connection, batch: Batch) -> Features:
        slots = self._profiles.slots(connection, batch.synsets)
        links, members, examples = np.log1p(self._profiles.sizes.items[slots]).T
        return {"prior.links": links, "prior.members": members, "prior.examples": examples}

    def context(self, connection: Connection, batch: Batch) -> Features:
        slots = self._profiles.slots(connection, batch.synsets)
        return self._overlap(batch, slots) | self._likeness(batch, slots)

    def cosines(self, connection: Connection, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Between the profiles of each pair of synsets."""
        slots = self._profiles.slots(connection, np.append(first, second))
        vectors, rows = self._vectors(slots)
        # A long list of words with many senses has millions of pairs.
        pieces = np.array_split(rows.reshape(2, -1), len(first) // PAIRS_AT_ONCE + 1, axis=1)
        products = np.concatenate([np.einsum("ij,ij->i", *vectors[piece]) for piece in pieces])
        return products * self._profiles.scales.items[slots].reshape(2, -1).prod(axis=0)

    def _vectors(self, slots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The distinct profiles' vectors, unscaled, and the row for each slot."""
        distinct, rows = np.unique(slots, return_inverse=True)
        return self._profiles.vectors.items[distinct].astype(np.float32), rows

    def _overlap(self, batch: Batch, slots: np.ndarray) -> Features:
        """The weight of the profile's terms that the sentence, or the block, also has."""
        vocabulary, term_of_node = np.unique(self._term[batch.entries], return_inverse=True)
        places = np.full(self._term.max() + 1, -1, np.int32)
        places[vocabulary] = np.arange(len(vocabulary))

        distinct, profile_of = np.unique(slots, return_inverse=True)
        profiles, items = Ragged(self._profiles.term_counts.items).select(distinct)
        terms = places.take(self._profiles.terms.items[items])
        present = np.flatnonzero(terms >= 0)
        terms, weights = terms[present], self._profiles.weights.items[items[present]]
        shared, items = profiles.keeping(present).select(profile_of)
        term, node = terms[items], shared.spread(batch.candidates.owner)
        weights = weights[items] * (term != term_of_node[node])

        def overlap(group: np.ndarray) -> np.ndarray:
            cells = group * len(vocabulary)
            times = np.bincount(cells + term_of_node, minlength=cells[-1] + len(vocabulary))
            worth = np.log1p(np.arange(times.max() + 1))
            return shared.sum(weights * worth[times[cells[node] + term]])

        in_block, candidates = overlap(batch.block_of), batch.candidates
        mean = candidates.spread(candidates.sum(in_block) / candidates.sizes)
        return {
            "gloss.sentence": overlap(batch.sentence_of),
            "gloss.block": np.log(in_block + mean / 2 + 0.1),
        }

    def _likeness(self, batch: Batch, slots: np.ndarray) -> Features:
        """The cosine between the profile's vector and the sum of those of the words around."""
        from scipy import sparse

        candidates = batch.candidates
        vectors, vector_of = self._vectors(slots)
        seen = self._sense_counts[batch.senses]
        scales = self._profiles.scales.items[slots]
        shares = candidates.normalise(seen + 1 / (1 + candidates.rank)).astype(np.float32)
        words = sparse.csr_array((shares * scales, vector_of, candidates.bounds)) @ vectors
        rarity = (COMMON / (COMMON + candidates.sum(seen))).astype(np.float32)
        words *= (1024 * rarity * _scales(words))[:, None]
        # Whole numbers add up exactly, so a block's sums do not depend on the blocks before it.
        whole = np.rint(words).astype(np.int32)
        running = np.zeros((len(whole) + 1, whole.shape[1]), np.int32)
        np.cumsum(whole, axis=0, out=running[1:])

        nodes = np.flatnonzero(candidates.sizes > 1)
        first = np.searchsorted(batch.block_of, batch.block_of[nodes])
        last = np.searchsorted(batch.block_of, batch.block_of[nodes], side="right")
        by_entry = np.sort(batch.entries * len(running) + np.arange(len(whole)))
        contexts = np.empty((len(nodes), len(WINDOWS), whole.shape[1]), np.float32)
        for index, reach in enumerate(WINDOWS.values()):
            start, stop = np.maximum(nodes - reach, first), np.minimum(nodes + reach + 1, last)
            # A word is no evidence for itself, here or where it is repeated.
            bounds = np.searchsorted(by_entry, batch.entries[nodes] * len(running) + [start, stop])
            repeats = (bounds[1] - bounds[0]).astype(np.int32)[:, None]
            contexts[:, index] = running[stop] - running[start] - repeats * whole[nodes]
        context_scales = np.zeros((len(whole), len(WINDOWS)), np.float32)
        context_scales[nodes] = _scales(contexts)
        products = candidates.dot(vectors, vector_of, nodes, contexts)
        cosines = products * candidates.spread(context_scales) * scales[:, None]
        return {f"gloss.{name}-likeness": cosines[:, i] for i, name in enumerate(WINDOWS)}


def _scales(vectors: np.ndarray) -> np.ndarray:
    return 1 / (np.sqrt(np.vecdot(vectors, vectors)) + 1e-9)
