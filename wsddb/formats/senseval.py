"""Senseval's XML: running text in which each word to tag is a <head>.

A lexical sample has a <context> for each <instance>, and an all-words file has whole <text>s.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from wsddb.document import Block, Sentence, Word
from wsddb.errors import InputError
from wsddb.formats import limits
from wsddb.formats.ids import DocumentNamer
from wsddb.formats.keys import NO_SENSE, KeyFile, check_keys, split_keys
from wsddb.formats.markup import elements
from wsddb.formats.sources import ReadOptions, Source
from wsddb.formats.tokens import Parsed, sentence_blocks, surface, tidy_lemma, universal_pos

# Some of these files set punctuation and clitics apart, and some do not.
_WORD = r"[\w\u0300-\u036f]+"  # an accent may be a character of its own
_TOKEN = re.compile(
    rf"n't|\w+(?=n't)|'\w\w?\b|(?:[A-Z]\.){{2,}}|{_WORD}(?:[-.,&/]{_WORD})*|(\S)\1*"
)
_TITLES = ("Mr", "Mrs", "Ms", "Dr", "St")


def read_senseval(chunks: Iterable[str], source: Source, options: ReadOptions) -> Iterator[Block]:
    gold = KeyFile(source, options)
    yield from sentence_blocks(_sentences(chunks, source, gold), source.label)
    gold.check_used()


def _sentences(chunks: Iterable[str], source: Source, gold: KeyFile) -> Iterator[Parsed]:
    namer = DocumentNamer(source)
    words: list[Word] | None = None
    item = instance = answers = ""
    for name, attributes, text, line in elements(chunks, source.label):
        if words is None:
            if text.strip() or name == "head":
                cause = "there is text outside any <context> or <text>: is this Senseval's format?"
                raise InputError(source.label, cause, line)
        elif name == "/head":
            lemma, pos, *_ = [*item.split("."), ""]
            id = attributes.get("id") or instance
            if not id or not text.strip():
                cause = "a <head> needs a word, and an id or an <instance> of its own"
                raise InputError(source.label, cause, line)
            word = Word(surface(text), 0, 0, tidy_lemma(lemma), upos=universal_pos(pos), id=id)
            given = tuple(key for key in split_keys(answers) if key not in NO_SENSE)
            word.keys = gold.take(id, line) or given
            check_keys(word, source.label, line)
            words.append(word)
            instance = answers = ""
        else:
            words += [Word(surface(token[0]), 0, 0) for token in _TOKEN.finditer(text)]
        if name == "lexelt":
            item = attributes.get("item", "")  # as bank.n
        elif name == "instance":
            instance, answers = attributes.get("id", "").strip(), ""
        elif name == "answer":
            answers += " " + attributes.get("senseid", "")
        elif name in ("context", "text"):
            document, words = namer.next(attributes.get("id") or instance), []
        elif words is not None:
            *whole, words = _cut(words)
            if len(words) > limits.SENTENCE_WORDS:
                raise InputError(source.label, limits.LONG_SENTENCE, line)
            if name in ("/context", "/text"):
                whole, words = [*whole, words], None
            yield from (Parsed(document, Sentence(some), line) for some in whole)


def _cut(words: list[Word]) -> Iterator[list[Word]]:
    """Cut words into sentences, of which the last may go on."""
    start = 0
    for index in range(2, len(words)):
        before, stop, after = (word.text for word in words[index - 2 : index + 1])
        is_abbreviation = before in _TITLES or (len(before) == 1 and before.isupper())
        if stop in (".", "!", "?") and not is_abbreviation and not after[0].islower():
            yield words[start:index]
            start = index
    yield words[start:]
