"""What a block adds to the tables of counts.

It uses only what is stored of a block, so forgetting subtracts exactly what learning added.
"""

from __future__ import annotations

from itertools import repeat

from wsddb.document import Block, Relation, Sentence
from wsddb.learn.clues import LEVELS, find_clues, owners
from wsddb.storage.counts import RelationType, Tally
from wsddb.wordnet.inventory import Inventory

FARTHEST_SENTENCE = 10
"""The discourse table counts repeats at this distance or more together."""


def count_block(block: Block, inventory: Inventory, tally: Tally) -> None:
    last_use: dict[tuple[str, str], tuple[int, tuple[int, ...]]] = {}
    for number, sentence in enumerate(block.sentences):
        tagged = [index for index, word in enumerate(sentence.words) if word.senses]
        if tagged:
            _count_relations(sentence, tally)
            _count_clues(sentence, tagged, inventory, tally)
        for word in (sentence.words[index] for index in tagged):
            tally.sense_counts.update((sense,) for sense in word.senses)
            if earlier := last_use.get((word.lemma, word.pos)):
                distance = min(number - earlier[0], FARTHEST_SENTENCE)
                same = not set(word.senses).isdisjoint(earlier[1])
                tally.discourse_counts[word.pos, distance, same] += 1
            last_use[word.lemma, word.pos] = number, word.senses


def relation_type(sentence: Sentence, relation: Relation) -> RelationType:
    head, modifier = sentence.words[relation.head], sentence.words[relation.modifier]
    side = "before" if relation.modifier < relation.head else "after"
    return RelationType(relation.role, relation.functor, head.pos, modifier.pos, side)


def _count_relations(sentence: Sentence, tally: Tally) -> None:
    for relation in sentence.relations:
        head, modifier = sentence.words[relation.head], sentence.words[relation.modifier]
        if head.senses or modifier.senses:
            kind = relation_type(sentence, relation)
            tally.relation_counts.update(
                (*kind, head.lemma, head_sense, modifier.lemma, modifier_sense)
                for head_sense in head.senses or (0,)
                for modifier_sense in modifier.senses or (0,)
            )


def _count_clues(sentence: Sentence, tagged: list[int], inventory: Inventory, tally: Tally) -> None:
    for index, clues in zip(tagged, find_clues(sentence, tagged), strict=True):
        for sense in sentence.words[index].senses:
            for some, levels in zip(clues, LEVELS.values(), strict=True):
                for level in levels:
                    owner = int(owners(inventory, level, sense))
                    tally.clue_counts.update(zip(repeat(level.value), repeat(owner), some))
