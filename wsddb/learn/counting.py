"""What a block adds to the tables of counts.

It uses only what is stored of a block, so forgetting subtracts exactly what learning added.
"""

from __future__ import annotations

from itertools import repeat

from wsddb.analysis.features import LEVELS, find_features
from wsddb.analysis.vocabulary import PARTS_OF_SPEECH
from wsddb.document import Block, Sentence, Word
from wsddb.lexicons.inventory import Inventory
from wsddb.storage.cooccurrences import TextTally
from wsddb.storage.counts import FARTHEST_SENTENCE, Tally


def count_block(block: Block, inventory: Inventory, tally: Tally) -> None:
    last_use: dict[tuple[str, str], tuple[int, tuple[int, ...]]] = {}
    for number, sentence in enumerate(block.sentences):
        tagged = [index for index, word in enumerate(sentence.words) if word.senses]
        if tagged:
            _count_relations(sentence, tally)
            _count_features(sentence, tagged, inventory, tally)
        for word in (sentence.words[index] for index in tagged):
            tally.sense_counts.update((sense,) for sense in word.senses)
            if earlier := last_use.get((word.lemma, word.pos)):
                distance = min(number - earlier[0], FARTHEST_SENTENCE)
                same = not set(word.senses).isdisjoint(earlier[1])
                tally.discourse_counts[word.pos, distance, same] += 1
            last_use[word.lemma, word.pos] = number, word.senses


def _count_relations(sentence: Sentence, tally: Tally) -> None:
    for relation in sentence.relations:
        head, modifier = sentence.words[relation.head], sentence.words[relation.modifier]
        if head.senses or modifier.senses:
            kind = sentence.relation_type(relation)
            tally.relation_counts.update(
                (*kind, head.lemma, head_sense, modifier.lemma, modifier_sense)
                for head_sense in head.senses or (0,)
                for modifier_sense in modifier.senses or (0,)
            )


def _count_features(
    sentence: Sentence, tagged: list[int], inventory: Inventory, tally: Tally
) -> None:
    for index, features in zip(tagged, find_features(sentence, tagged), strict=True):
        for sense in sentence.words[index].senses:
            for some, level in zip(features, LEVELS.values(), strict=True):
                owner = int(inventory.owners(level, sense))
                tally.clue_counts.update(zip(repeat(level.value), repeat(owner), some))


WINDOW = 5
"""A noun goes with a verb of its sentence at most this many words away, on either side."""

COUNTED = frozenset(PARTS_OF_SPEECH)


def without_punctuation(sentence: Sentence) -> list[Word]:
    return [w for w in sentence.words if w.pos or w.text[0].isalnum() or w.text[-1].isalnum()]


def nouns_near(words: list[Word], index: int) -> list[str]:
    return [w.lemma for w in words[max(index - WINDOW, 0) : index + WINDOW + 1] if w.pos == "n"]


def count_text(block: Block, tally: TextTally) -> None:
    lemmas: list[tuple[str, str]] = []
    pairs: list[tuple[str, str]] = []
    total = 0
    for sentence in block.sentences:
        words = without_punctuation(sentence)
        total += len(words)
        lemmas += [(word.pos, word.lemma) for word in words if word.pos in COUNTED]
        pairs += [
            (word.lemma, noun)
            for index, word in enumerate(words)
            if word.pos == "v"
            for noun in nouns_near(words, index)
        ]
    if total:
        tally.total_counts["words",] += total
        tally.lemma_counts.update(lemmas)
        tally.cooccurrence_counts.update(pairs)
