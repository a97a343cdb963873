"""The content words of some blocks and their candidate senses, as arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wsddb.document import Block, Sentence, Word
from wsddb.learn.tally import relation_type
from wsddb.ragged import Ragged
from wsddb.storage.counts import RelationType
from wsddb.wordnet.inventory import Inventory

Features = dict[str, np.ndarray]
"""Named values, each with one for every candidate, or for every cell of the relation matrices."""


class SentenceNodes(NamedTuple):
    sentence: Sentence
    block: int
    number: int
    """Its place in the block."""
    nodes: range
    positions: list[int]
    """Where each node stands in the sentence."""


class Batch:
    """Every content word is a node. One that WordNet lacks has the single candidate 0."""

    def __init__(
        self, blocks: Sequence[Block], inventory: Inventory, vectors: np.ndarray | None = None
    ) -> None:
        self.blocks = blocks
        self.vectors = vectors
        """From the encoder: a row for each node that has an entry."""
        self.words: list[Word] = []
        self.sentences: list[SentenceNodes] = []
        self.relation_types: dict[int, RelationType] = {}
        """By the modifier's node."""
        heads = {}
        for block_index, block in enumerate(blocks):
            for number, sentence in enumerate(block.sentences):
                positions = [index for index, word in enumerate(sentence.words) if word.pos]
                nodes = range(len(self.words), len(self.words) + len(positions))
                node_at = dict(zip(positions, nodes, strict=True))
                self.words += [sentence.words[position] for position in positions]
                self.sentences.append(
                    SentenceNodes(sentence, block_index, number, nodes, positions)
                )
                for relation in sentence.relations:
                    heads[node_at[relation.modifier]] = node_at[relation.head]
                    self.relation_types[node_at[relation.modifier]] = relation_type(
                        sentence, relation
                    )
        self.parents = np.full(len(self.words), -1)
        self.parents[list(heads)] = list(heads.values())
        self.entries = np.array([word.entry for word in self.words], dtype=np.int64)
        self.sentence_of = Ragged([len(sentence.nodes) for sentence in self.sentences]).owner
        self.block_of = np.array([s.block for s in self.sentences], np.int64)[self.sentence_of]

        every = Ragged(inventory.sense_count[self.entries])
        senses = every.spread(inventory.first_sense[self.entries]) + every.rank
        is_name = np.array([word.is_name and word.entry > 0 for word in self.words], dtype=bool)
        possible = inventory.can_be_name[senses] | ~every.spread(is_name)
        self.candidates = Ragged(every.sum(possible))
        self.senses = senses[possible]
        """Each candidate's sense. A word's candidates are in WordNet's order."""
        self.synsets = inventory.synset[self.senses]

    def locate(self, node: int) -> tuple[Block, Sentence, int]:
        """A node's block, its sentence and its position there."""
        sentence, block, _number, nodes, positions = self.sentences[self.sentence_of[node]]
        return self.blocks[block], sentence, positions[node - nodes.start]
