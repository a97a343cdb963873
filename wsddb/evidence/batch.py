"""A job's content words and their candidate senses, as arrays. Each such word is a *node*."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np

from wsddb.analysis.features import WordFeatures, find_features
from wsddb.arrays import Ragged
from wsddb.document import Block, RelationType, Sentence
from wsddb.encoder.encoding import word_vectors
from wsddb.evidence.snapshot import Snapshot
from wsddb.storage.bulk import SEPARATOR

Features = dict[str, np.ndarray]
"""Named values, each with one for every candidate, or for every cell of the relation matrices."""


class Scores(NamedTuple):
    """Arrays over a batch's candidates. The likeliest sense is chosen; of equals, the first."""

    probabilities: np.ndarray
    parts: Features
    """What each kind of evidence added. A word's probabilities are the softmax of their sum."""


class FeatureColumn(NamedTuple):
    """Some words' features of one kind."""

    sizes: list[int]
    joined: str


def feature_columns(found: list[WordFeatures]) -> list[FeatureColumn]:
    """In the order of `WordFeatures`."""
    columns = zip(*found, strict=True) if found else [()] * len(WordFeatures._fields)
    return [
        FeatureColumn(list(map(len, lists)), SEPARATOR.join(chain(*lists))) for lists in columns
    ]


def weight_columns(pos: np.ndarray) -> np.ndarray:
    """A feature has one weight for nouns, one for verbs and one for the rest."""
    return np.where(pos == "n", 0, np.where(pos == "v", 1, 2))


def _node_vectors(blocks: Sequence[Block]) -> np.ndarray:
    def nodes(block: Block) -> list[tuple[int, int]]:
        return [
            (n, i) for n, s in enumerate(block.sentences) for i, w in enumerate(s.words) if w.pos
        ]

    return np.vstack([word_vectors(block, block.vectors, nodes(block)) for block in blocks])


class Batch:
    """Arrays over the nodes. A word that can have no sense has the single candidate 0."""

    def __init__(
        self,
        blocks: Sequence[Block],
        snapshot: Snapshot,
        with_features: bool,
        for_instances: np.ndarray,
    ) -> None:
        """`for_instances` says which senses a word that the input marks may have, if it can."""
        inventory = snapshot.inventory
        self.sentences = [
            (block, number, [i for i, word in enumerate(sentence.words) if word.pos])
            for block in blocks
            for number, sentence in enumerate(block.sentences)
        ]
        """Each sentence's block, its number there, and the positions of its nodes."""
        words = [b.sentences[n].words[i] for b, n, positions in self.sentences for i in positions]
        self.nodes = Ragged([len(positions) for *_, positions in self.sentences])
        """How the nodes divide into sentences."""
        self.sentence_of = self.nodes.owner
        self.block_of = Ragged([len(block.sentences) for block in blocks]).owner[self.sentence_of]
        self.vectors = _node_vectors(blocks) if blocks[0].vectors is not None else None
        """From the encoder: a row for each node."""
        self.certainty = np.array([word.certainty for word in words])
        self.is_withheld = np.array([word.is_withheld for word in words], dtype=bool)
        self.taught = np.array([word.taught for word in words], dtype=np.int64)
        self.entries = np.array([word.entry for word in words], dtype=np.int64)
        self.lemmas = [word.lemma for word in words]
        self.pos = np.array([word.pos for word in words], dtype="U1")
        self.has_capital = np.array([word.text[:1].isupper() for word in words], dtype=bool)
        self._add_relations()

        self.is_instance = np.array([bool(word.id) for word in words], dtype=bool)
        is_name = np.array([word.is_name for word in words], dtype=bool) & (self.entries > 0)
        self.candidates, self.senses = self._possible_senses(snapshot, is_name, for_instances)
        """Each candidate's sense. A word's candidates are in its lexicons' order."""
        self.synsets = inventory.synset[self.senses]
        self.features = feature_columns(self._find_features()) if with_features else []
        """Of the nodes with several candidates."""

    def __getstate__(self) -> dict[str, Any]:
        """Scoring needs only the arrays, so the text stays behind when it is done elsewhere."""
        return vars(self) | {"sentences": []}

    def locate(self, node: int) -> tuple[Block, Sentence, int]:
        """A node's block, its sentence and its position there."""
        block, number, positions = self.sentences[self.sentence_of[node]]
        return block, block.sentences[number], positions[self.nodes.rank[node]]

    def _possible_senses(
        self, snapshot: Snapshot, is_name: np.ndarray, for_instances: np.ndarray
    ) -> tuple[Ragged, np.ndarray]:
        inventory = snapshot.inventory
        every, senses = inventory.candidates(self.entries)
        possible = inventory.can_be_name[senses] | ~every.spread(is_name)
        # A slur must earn its place: never for a name, and without training text of its own, not
        # for having a capital or no rival.
        offensive = inventory.offensive[senses]
        is_suspect = self.has_capital | (every.sum(possible & ~offensive) == 0)
        unearned = every.spread(is_suspect) & (snapshot.sense_counts[senses] == 0)
        possible &= ~(offensive & (every.spread(is_name) | unearned))
        possible |= senses == every.spread(self.taught)
        wanted = for_instances[senses]
        wanted |= every.spread(every.sum(wanted) == 0)
        possible = np.where(every.spread(self.is_instance), wanted, possible)

        has_none = every.sum(possible) == 0
        self.entries[has_none], senses[every.starts[has_none]] = 0, 0
        possible[every.starts[has_none]] = True
        return Ragged(every.sum(possible)), senses[possible]

    def _add_relations(self) -> None:
        numbers: dict[RelationType, int] = {}
        parents, type_of = [-1] * len(self.entries), [-1] * len(self.entries)
        nodes = count()
        for block, number, positions in self.sentences:
            sentence, node_at = block.sentences[number], dict(zip(positions, nodes, strict=False))
            for relation in sentence.relations:
                node = node_at[relation.modifier]
                parents[node] = node_at[relation.head]
                type_of[node] = numbers.setdefault(sentence.relation_type(relation), len(numbers))
        self.parents = np.array(parents, dtype=np.int64)
        """Each node's head, or -1."""
        self.relation_types = list(numbers)
        self.type_of = np.array(type_of, dtype=np.int64)
        """The relation of each node to its head, as an index into `relation_types`."""

    def _find_features(self) -> list[WordFeatures]:
        sizes = iter(self.candidates.sizes.tolist())
        found: list[WordFeatures] = []
        for block, number, positions in self.sentences:
            found += find_features(
                block.sentences[number], [p for p in positions if next(sizes) > 1]
            )
        return found
