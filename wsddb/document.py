"""The document model: what readers produce and everything else consumes."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from itertools import starmap
from operator import attrgetter
from typing import Any, NamedTuple

ROOT = -1
"""The head of a word that heads its sentence."""

BLOCK_WORDS = 2500
"""A block ends at the first paragraph or sentence end after this many words."""

Spans = tuple[tuple[int, int], ...]


@dataclass(frozen=True, slots=True)
class Document:
    """Where a text came from. Consecutive blocks with equal documents belong together."""

    name: str
    """What outputs call it: the id inside the file, or the path if the file is one document."""
    path: str = ""
    """The file's path below the folder that was named, with forward slashes."""
    metadata: tuple[tuple[str, str], ...] = ()


class Reading(NamedTuple):
    """One way to take a word. Its fields are those of `Word`."""

    lemma: str
    pos: str
    entry: int
    is_name: bool


@dataclass(slots=True)
class Word:
    """A token. A reader fills in what its format gives, and analysis the rest."""

    text: str
    """As written, until analysis cleans it; `Block.slice` always gives the original.

    A multiword that the input already joined has spaces in it.
    """
    start: int
    """Character offsets into the document."""
    end: int
    lemma: str = ""
    tag: str = ""
    """Penn Treebank tag."""
    upos: str = ""
    """Universal Dependencies part of speech."""
    head: int | None = None
    """The parent's index in the sentence, ROOT, or None while unparsed."""
    label: str = ""
    """Dependency label, in spaCy's scheme or Universal Dependencies'."""
    phrases: str = ""
    """From a Penn tree: the parent's, this modifier's and the head's labels, as 'S NP VP'."""
    id: str = ""
    """The instance id, where the input marks this word as one to tag."""
    keys: tuple[str, ...] = ()
    """Gold sense keys; any one of them is right."""
    pos: str = ""
    """Set by analysis for content words: n, v, a or r."""
    entry: int = 0
    """Set by analysis: the WordNet lemma whose senses this word can have, or 0."""
    parts: tuple[int, ...] = ()
    """Set by analysis on a multiword's first token: the indices of all its tokens."""
    is_name: bool = False
    """Set by analysis: only the senses that a name can have are possible."""
    readings: tuple[Reading, ...] = ()
    """Set by analysis: what this token could be alone, the parser's choice first. A word that the
    input marks or tags has none, as it is what the input says."""
    tag_chances: bytes = field(default=b"", compare=False)
    """Set by wsddb's parser: its chances of a noun, a verb, an adjective, an adverb and a name."""
    taught: int = 0
    """Set by tagging: the sense that a lesson gave this very word of this very sentence."""
    certainty: float = 1.0
    """Set by tagging: the chance that its lemma, part of speech and extent are right."""
    is_withheld: bool = False
    """Set by tagging: it is more likely to have no sense at all."""
    senses: tuple[int, ...] = ()
    """The database's ids for `keys`, set when the word is stored."""
    is_foreign: bool = False
    """Set by analysis: its sentence is in another language, so it gets no sense."""


_word_fields = attrgetter(*(column.name for column in fields(Word)))


class Relation(NamedTuple):
    """A content word modifying another. Both are indices into the sentence."""

    head: int
    modifier: int
    role: str
    functor: str = ""
    """The preposition or subordinator between the two."""
    phrases: str = ""


class RelationType(NamedTuple):
    role: str
    functor: str
    head_pos: str
    modifier_pos: str
    side: str
    """Whether the modifier stands 'before' or 'after' its head."""


@dataclass(slots=True)
class Sentence:
    words: list[Word]
    relations: list[Relation] = field(default_factory=list)
    id: str = ""
    source: str = ""
    """The sentence's own CoNLL-U lines, so that a round trip loses nothing."""

    def relation_type(self, relation: Relation) -> RelationType:
        head, modifier = self.words[relation.head], self.words[relation.modifier]
        side = "before" if relation.modifier < relation.head else "after"
        return RelationType(relation.role, relation.functor, head.pos, modifier.pos, side)

    def __reduce__(self) -> tuple[Any, ...]:
        # Words cross between processes by the million, many times faster as plain tuples.
        words, relations = list(map(_word_fields, self.words)), list(map(tuple, self.relations))
        return _sentence_of, (words, relations, self.id, self.source)


def _sentence_of(words: list[Any], relations: list[Any], id: str, source: str) -> Sentence:
    return Sentence(list(starmap(Word, words)), list(starmap(Relation, relations)), id, source)


@dataclass(slots=True)
class Block:
    """A stretch of one document: the unit of context and of parallel work."""

    document: Document
    start: int
    """The offset of `text` in the document."""
    text: str
    sentences: list[Sentence] = field(default_factory=list)
    """Empty for raw text until it is analysed."""
    needs_vectors: bool = False
    vectors: Any = field(default=None, compare=False)
    """Set by analysis, if needed: the encoder's vector for each token, as one array."""
    tags: list[Tag] = field(default_factory=list)
    """Set by tagging, with the number of the block's first sentence in its document."""
    first_sentence: int = 0
    is_guessed: bool = False
    """Its tags are a parser's, and may be overruled. Analysis sets it if the input gave none."""
    foreign_characters: int = 0
    """Set by analysis: how much of the text is in another language."""

    @property
    def word_count(self) -> int:
        return sum(len(sentence.words) for sentence in self.sentences)

    def slice(self, start: int, end: int) -> str:
        return self.text[start - self.start : end - self.start]

    def extent(self, sentence: Sentence, position: int) -> tuple[int, str, Spans]:
        """A word's end, text and spans. A split multiword's end and text are its first part's."""
        word = sentence.words[position]
        if not word.parts:
            return word.end, self.slice(word.start, word.end), ((word.start, word.end),)
        spans = tuple((sentence.words[part].start, sentence.words[part].end) for part in word.parts)
        is_split = word.parts[-1] - position >= len(word.parts)
        end = word.end if is_split else spans[-1][1]
        return end, self.slice(word.start, end), spans


def letters(text: str) -> str:
    """What is left of a text whichever way it is cut into tokens."""
    return "".join(filter(str.isalnum, text.lower()))


class Fingerprint:
    """Knows a text by its letters alone, whatever its name, format and annotation."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._hash = hashlib.sha256()
        self.add(texts)

    def add(self, texts: Iterable[str]) -> None:
        self._hash.update(letters("".join(texts)).encode())

    def __str__(self) -> str:
        return self._hash.hexdigest()[:16]


@dataclass(frozen=True, slots=True)
class Alternative:
    """One of a word's possible senses."""

    sense_key: str
    synset: str
    offset: int | None
    definition: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Tag:
    """A word and the sense it was given."""

    document: str
    sentence: int
    """The sentence's number in the document, from 0."""
    start: int
    end: int
    text: str
    lemma: str
    pos: str
    sense_key: str
    synset: str
    offset: int | None
    definition: str
    confidence: float
    spans: Spans
    """The offsets of each part of the word."""
    position: int
    """The index of the word (a multiword's first token) in its sentence."""
    alternatives: tuple[Alternative, ...] = ()
    """The best senses, the chosen one first, when more than one was asked for."""
    lexicon: str = ""
    sense_group: str = ""
    """The key of the first of the senses that most readers would not tell from this one."""
    supersense: str = ""
    synonyms: tuple[str, ...] = ()
    ili: str | None = None
    """The synset's id in the Collaborative Interlingual Index."""
    kind_of: str | None = None
    """For a synset that WordNet 3.0 lacks, the one of WordNet's that it is a kind of."""

    def to_nltk(self, wordnet: Any = None) -> Any:
        """The sense's synset, from your NLTK reader of WordNet 3.0 or else from wsddb's own.

        For a sense that WordNet lacks it is the synset that the sense is a kind of, or else None.
        """
        from wsddb.resources.nltk_readers import nltk_synset

        which = self.offset or self.kind_of
        return nltk_synset(self.pos, which, wordnet) if which else None
