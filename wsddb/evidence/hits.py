"""The relational matrices of Stetina, Kurohashi and Nagao (their formulas 6 and 7)."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from wsddb.evidence.knowledge import Knowledge
from wsddb.storage import Connection
from wsddb.storage.counts import RelationType
from wsddb.wordnet.similarity import SynsetList, Taxonomy

Content = str | tuple[int, ...]
"""A word's candidate synsets, or the word itself if WordNet lacks it."""


class _End:
    """The heads, or the modifiers, of one relation type's training pairs."""

    def __init__(self, taxonomy: Taxonomy, lemmas: np.ndarray, synsets: np.ndarray) -> None:
        self._lemmas = lemmas
        # Slot 0 is for the words that stand for themselves.
        distinct, slots = np.unique(np.concatenate(([0], synsets)), return_inverse=True)
        self._slots = slots[1:]
        self._synsets = SynsetList(taxonomy, distinct[1:])
        self._nearest = lru_cache(maxsize=256)(self._find_nearest)

    def nearest(self, content: Content) -> tuple[np.ndarray, np.ndarray]:
        """For each pair, which of the word's senses is most like it, and how alike they are."""
        if isinstance(content, str):
            return np.zeros_like(self._slots), (self._slots == 0) & (self._lemmas == content)
        senses, similarities = self._nearest(content)
        return senses[self._slots], similarities[self._slots]

    def _find_nearest(self, synsets: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
        table = np.array([self._synsets.similarities(synset) for synset in synsets])
        return np.append(0, table.argmax(axis=0)), np.append(0, table.max(axis=0))


class Hits:
    def __init__(self, connection: Connection, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._taxonomy = Taxonomy(connection, knowledge.inventory)
        self._pairs: dict[RelationType, tuple[_End, _End, np.ndarray]] = {}

    def matrix(
        self, connection: Connection, relation_type: RelationType, head: Content, modifier: Content
    ) -> np.ndarray:
        """The probability of each pair of senses, with a row for each of the head's."""
        if relation_type not in self._pairs:
            self._pairs[relation_type] = self._gather(connection, relation_type)
        heads, modifiers, times = self._pairs[relation_type]
        height, width = (1 if isinstance(end, str) else len(end) for end in (head, modifier))
        # A hit is a product of two similarities, so its best cell is the best of each.
        rows, head_similarity = heads.nearest(head)
        columns, modifier_similarity = modifiers.nearest(modifier)
        scores = times * head_similarity * modifier_similarity
        hits = np.bincount(rows * width + columns, scores, minlength=height * width)
        return (hits / (hits.sum() or 1)).reshape(height, width)

    def _gather(
        self, connection: Connection, relation_type: RelationType
    ) -> tuple[_End, _End, np.ndarray]:
        pairs = self._knowledge.training_pairs(connection, relation_type)
        synset = self._knowledge.inventory.synset
        heads = _End(self._taxonomy, pairs.head_lemmas, synset[pairs.head_senses])
        modifiers = _End(self._taxonomy, pairs.modifier_lemmas, synset[pairs.modifier_senses])
        return heads, modifiers, pairs.times
