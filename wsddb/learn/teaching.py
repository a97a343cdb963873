"""Turn one word of a text and its sense into something to ingest."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wsddb.analysis.multiwords import find_parts
from wsddb.analysis.vocabulary import Vocabulary
from wsddb.analysis.words import is_meant, normalise
from wsddb.document import ROOT, Block, Document, Sentence, Word, letters
from wsddb.errors import WsddbError
from wsddb.learn.inputs import TAUGHT, Input
from wsddb.lexicons.written import no_sense_key
from wsddb.storage import documents
from wsddb.storage.lexicons import Sense

ID_LENGTH = 12
NONE = "none"
"""In place of a sense key: the word has no sense here."""
MOST_PARTS = 9


class Request(NamedTuple):
    """What someone wants taught."""

    word: str | int
    """Its spelling or lemma, or a character offset."""
    sense: Sense | None
    corpus: str = TAUGHT
    spelling: str = ""
    """With an offset: the text there, which tells a multiword from its first token."""
    is_one_sentence: bool = False
    """The text is kept whole, wherever the parser would cut it."""


class Teaching(NamedTuple):
    source: Input
    id: str
    sense_key: str
    lemma: str
    pos: str


class _Place(NamedTuple):
    block: Block
    sentence: Sentence
    position: int

    @property
    def word(self) -> Word:
        return self.sentence.words[self.position]


def prepare_lesson(analysed: Iterable[Block], request: Request, vocabulary: Vocabulary) -> Teaching:
    """The word's sentence as a document to ingest.

    The id does not depend on the sense, so teaching the same word again replaces the lesson.
    """
    if not request.corpus.strip():
        raise WsddbError("the corpus to teach in needs a name")
    place, lemma, pos = _choose(list(_places(analysed, request.word)), request, vocabulary)
    key = request.sense.key if request.sense else no_sense_key(lemma, pos)
    sentences = place.block.sentences if request.is_one_sentence else [place.sentence]
    first = sentences[0].words[0].start
    text = place.block.slice(first, sentences[-1].words[-1].end)
    start = place.word.start - first
    id = hashlib.sha256(ascii((request.corpus, text, start)).encode()).hexdigest()[:ID_LENGTH]

    def read() -> Iterator[Block]:
        # Only the parse is kept. The rest is analysed again, now that the word's lemma is known.
        words: list[Word] = []
        for sentence in sentences:
            shift = len(words)
            for w in sentence.words:
                head = ROOT if w.head is None or w.head == ROOT else w.head + shift
                own = Word(w.text, w.start - first, w.end - first, tag=w.tag, label=w.label)
                own.head, own.keys = head, (key,) if w is place.word else ()
                words.append(own)
        yield Block(Document(id, id), 0, text, [Sentence(words)])

    source = Input(read, "the example", id, documents.LESSON_ORIGIN + id, request.corpus)
    return Teaching(source, id, key, lemma, pos)


def _places(blocks: Iterable[Block], wanted: str | int) -> Iterator[_Place]:
    for block in blocks:
        for sentence in block.sentences:
            places = (_Place(block, sentence, position) for position in range(len(sentence.words)))
            yield from (p for p in places if is_meant(wanted, *p) or _begins_phrase(p, wanted))


def _begins_phrase(place: _Place, wanted: str | int) -> bool:
    """The parser need not have seen a multiword where the teacher does."""
    words = place.sentence.words[place.position :][:MOST_PARTS]
    phrases = (place.block.slice(words[0].start, last.end) for last in words[1:])
    is_phrase = isinstance(wanted, str) and not wanted.isalnum() and words[0].text.isalnum()
    return is_phrase and letters(str(wanted)) in map(letters, phrases)


def _choose(
    places: list[_Place], request: Request, vocabulary: Vocabulary
) -> tuple[_Place, str, str]:
    word, sense = request.word, request.sense
    what = repr(word) if isinstance(word, str) else f"at offset {word}"
    if not places:
        raise WsddbError(f"the text has no word {what}")
    if sense:
        # The parser may have mistaken the word, and the teacher knows better.
        fitting = [p for p in places if (p.word.lemma, p.word.pos) == (sense.lemma, sense.pos)]
        fitting = fitting or [start for p in places for start in _starts(p, sense, vocabulary)]
        found = {p.word.start: (p, sense.lemma, sense.pos) for p in fitting}
    else:
        found = dict(_untaggable(places, request.spelling or word))
    if sense and not found:
        lemma = places[0].word.lemma
        raise WsddbError(
            f"{sense.key} is a sense of {sense.lemma!r}, not of {lemma!r}; "
            f"`wsddb sql senses word={lemma}` lists that word's keys"
        )
    if not found:
        raise WsddbError(f"the word {what} has no senses, so it never gets a tag")
    if len(found) > 1:
        offsets = ", ".join(map(str, found))
        raise WsddbError(
            f"the text has {what} more than once; give the offset of one in its place: {offsets}"
        )
    return next(iter(found.values()))


def _starts(place: _Place, sense: Sense, vocabulary: Vocabulary) -> Iterator[_Place]:
    """Where a form of the sense's lemma begins, if one holds this token."""
    words, head = place.sentence.words, sense.lemma.replace("-", "_").partition("_")[0]
    if vocabulary.is_form(normalise(place.word.text), sense.lemma):
        yield place
    for start in range(max(place.position - MOST_PARTS, 0), place.position + 1):
        begins = vocabulary.is_form(normalise(words[start].text), head)
        if begins and place.position in find_parts(words, start, sense.lemma):
            yield place._replace(position=start)


def _untaggable(
    places: list[_Place], wanted: str | int
) -> Iterator[tuple[int, tuple[_Place, str, str]]]:
    """What "none" could be said of: a multiword if it was named whole, and else a token."""
    wholes = [
        place
        for place in places
        if place.word.parts
        and (wanted == place.word.start if isinstance(wanted, int) else not wanted.isalnum())
    ]
    for place in wholes:
        yield place.word.start, (place, place.word.lemma, place.word.pos)
    for place in () if wholes else places:
        word = place.word
        names = {normalise(word.text), *(reading.lemma for reading in word.readings)}
        is_it = (
            word.start <= wanted < word.end
            if isinstance(wanted, int)
            else normalise(wanted) in names
        )
        for reading in [r for r in word.readings if r.entry and is_it][:1]:
            yield word.start, (place, reading.lemma, reading.pos)
