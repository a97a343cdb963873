"""Turn one word of a text and its sense into something to ingest."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wsddb.analysis.vocabulary import CONTRACTED_VERBS, Vocabulary
from wsddb.analysis.words import is_meant, normalise
from wsddb.document import Block, Document, Sentence, Word
from wsddb.errors import WsddbError
from wsddb.learn.inputs import Input
from wsddb.storage import documents
from wsddb.storage.lexicons import Sense

ID_LENGTH = 12


class _Place(NamedTuple):
    block: Block
    sentence: Sentence
    position: int

    @property
    def word(self) -> Word:
        return self.sentence.words[self.position]


def lesson_input(
    analysed: Iterable[Block], word: str | int, sense: Sense, vocabulary: Vocabulary, corpus: str
) -> tuple[Input, documents.Lesson]:
    """The word's sentence as a document to ingest, and the lesson that this will be.

    The id does not depend on the sense, so teaching the same word again replaces the lesson.
    """
    if not corpus.strip():
        raise WsddbError("the corpus to teach in needs a name")
    block, sentence, position = _choose(list(_places(analysed, word)), word, sense, vocabulary)
    first = sentence.words[0].start
    text = block.slice(first, sentence.words[-1].end)
    start, end = sentence.words[position].start - first, sentence.words[position].end - first
    id = hashlib.sha256(ascii((corpus, text, start)).encode()).hexdigest()[:ID_LENGTH]

    def read() -> Iterator[Block]:
        # Only the parse is kept. The rest is analysed again, now that the word's lemma is known.
        words = [
            Word(w.text, w.start - first, w.end - first, tag=w.tag, head=w.head, label=w.label)
            for w in sentence.words
        ]
        words[position].keys = (sense.key,)
        yield Block(Document(id, id), 0, text, [Sentence(words)])

    source = Input(read, "the example", id, documents.LESSON_ORIGIN + id, corpus)
    return source, documents.Lesson(id, corpus, text, start, end, sense.key)


def _places(blocks: Iterable[Block], wanted: str | int) -> Iterator[_Place]:
    for block in blocks:
        for sentence in block.sentences:
            places = (_Place(block, sentence, position) for position in range(len(sentence.words)))
            yield from (place for place in places if is_meant(wanted, *place))


def _choose(places: list[_Place], word: str | int, sense: Sense, vocabulary: Vocabulary) -> _Place:
    what = repr(word) if isinstance(word, str) else f"at offset {word}"
    if not places:
        raise WsddbError(f"the text has no word {what}")
    # The parser may have mistaken the part of speech, and the teacher knows better.
    fitting = [p for p in places if (p.word.lemma, p.word.pos) == (sense.lemma, sense.pos)] or [
        p for p in places if sense.lemma in _possible_lemmas(p.word, sense.pos, vocabulary)
    ]
    if not fitting:
        lemma = places[0].word.lemma
        raise WsddbError(
            f"{sense.key} is a sense of {sense.lemma!r}, not of {lemma!r}; "
            f"`wsddb sql senses word={lemma}` lists that word's keys"
        )
    if len(fitting) > 1:
        offsets = ", ".join(str(place.word.start) for place in fitting)
        raise WsddbError(
            f"the text has {what} more than once; give the offset of one in its place: {offsets}"
        )
    return fitting[0]


def _possible_lemmas(word: Word, pos: str, vocabulary: Vocabulary) -> list[str]:
    form = normalise(word.text)
    return [word.lemma, CONTRACTED_VERBS.get(form, form), form, *vocabulary.base_forms(form, pos)]
