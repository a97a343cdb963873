"""What any text, tagged or not, adds to the counts of lemmas and of verb-noun pairs.

It uses only what is stored of a block, so forgetting subtracts exactly what learning added.
"""

from __future__ import annotations

from wsddb.analysis.lexicon import PARTS_OF_SPEECH
from wsddb.document import Block, Sentence, Word
from wsddb.storage.cooccurrences import TextTally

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
