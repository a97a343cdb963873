"""The method of Stetina, Kurohashi and Nagao (1998), as published."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from wsddb.analysis.vocabulary import PARTS_OF_SPEECH
from wsddb.arrays import Ragged, safe_log
from wsddb.decode import BestScores, Forest, sweep
from wsddb.document import RelationType
from wsddb.evidence.batch import Batch, Scores
from wsddb.evidence.snapshot import Snapshot
from wsddb.lexicons.similarity import SynsetList, Taxonomy
from wsddb.storage import Connection
from wsddb.storage.counts import FARTHEST_SENTENCE

DISTANCE_BANDS = (2, 3, FARTHEST_SENTENCE, np.inf)
"""The paper's table counts the repeats that are fewer than so many sentences back."""


class Stetina:
    def __init__(self, connection: Connection, snapshot: Snapshot) -> None:
        self._sense_counts = snapshot.sense_counts
        self._hits = snapshot.part(connection, Hits)
        repeats = snapshot.discourse_counts(connection)
        self._persistence = {}
        for pos in PARTS_OF_SPEECH:
            for band in DISTANCE_BANDS:
                near = [
                    (key[2], n) for key, n in repeats.items() if key[0] == pos and key[1] < band
                ]
                same, total = sum(n for is_same, n in near if is_same), sum(n for _, n in near)
                self._persistence[pos, band] = same / total if total else 0.5

    def score(self, connection: Connection, batch: Batch) -> Scores:
        candidates = batch.candidates
        prior = candidates.normalise(self._sense_counts[batch.senses] + 1)
        initial, final = prior.copy(), prior.copy()
        last_sense: dict[tuple[int, int], tuple[int, int]] = {}
        sentences = batch.nodes
        for number in np.flatnonzero(sentences.sizes).tolist():
            nodes = range(*sentences.bounds[number : number + 2])
            block = batch.block_of[nodes.start]
            spans = {node: candidates.span(node) for node in nodes if batch.entries[node]}
            for node, span in spans.items():
                if earlier := last_sense.get((block, batch.entries[node])):
                    band = next(band for band in DISTANCE_BANDS if number - earlier[0] < band)
                    e = self._persistence[batch.pos[node], band]
                    factors = np.where(batch.senses[span] == earlier[1], e, 1 - e)
                    initial[span] *= factors if factors.any() else 1
            whole = slice(*candidates.bounds[[nodes.start, nodes.stop]])
            final[whole] = self._decode(connection, batch, nodes, initial[whole])
            for node, span in spans.items():
                chosen = batch.senses[span][final[span].argmax()]
                last_sense[block, batch.entries[node]] = number, chosen
        # Only a discourse table with no exception in it can leave a word with no score at all.
        final = np.where(candidates.spread(candidates.sum(final)) > 0, final, initial)
        final = candidates.normalise(final)
        parts = {
            "prior": safe_log(prior),
            "discourse": safe_log(initial) - safe_log(prior),
            "relations": safe_log(final) - safe_log(initial),
        }
        return Scores(final, parts)

    def _decode(
        self, connection: Connection, batch: Batch, nodes: range, initial: np.ndarray
    ) -> np.ndarray:
        here = slice(nodes.start, nodes.stop)
        parents = np.maximum(batch.parents[here] - nodes.start, -1)
        forest = Forest(Ragged(batch.candidates.sizes[here]), parents)
        matrices = [
            self._hits.matrix(
                connection,
                batch.relation_types[batch.type_of[node]],
                _content(batch, batch.parents[node]),
                _content(batch, node),
            ).ravel()
            for node in (forest.modifiers + nodes.start).tolist()
        ]
        rule = BestScores(forest, initial, np.concatenate([[], *matrices]))
        sweep(forest, rule)
        return rule.scores


def _content(batch: Batch, node: int) -> Content:
    if not batch.entries[node]:
        return batch.lemmas[node]
    return tuple(batch.synsets[batch.candidates.span(node)].tolist())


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
    def __init__(self, connection: Connection, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._taxonomy = Taxonomy(connection, snapshot.inventory)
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
        pairs = self._snapshot.training_pairs(connection, relation_type)
        synset = self._snapshot.inventory.synset
        heads = _End(self._taxonomy, pairs.head_lemmas, synset[pairs.head_senses])
        modifiers = _End(self._taxonomy, pairs.modifier_lemmas, synset[pairs.modifier_senses])
        return heads, modifiers, pairs.times
