"""What the tokenised formats share: tidy words, join them into text, and group sentences."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from wsddb.document import BLOCK_WORDS, Block, Document, Sentence, Word
from wsddb.errors import InputError
from wsddb.formats import limits
from wsddb.formats.text import BLOCK_CHARACTERS, storable

_JOINING_UNDERSCORE = re.compile(r"(?<=[^_])_(?=[^_])")
# Raganato's tags are the universal ones of 2012, and older files have WordNet's letters.
_UPOS = {
    ".": "PUNCT",
    "PRT": "PART",
    "CONJ": "CCONJ",
    "N": "NOUN",
    "V": "VERB",
    "A": "ADJ",
    "J": "ADJ",
    "S": "ADJ",
    "R": "ADV",
}
_ONE_SENTENCE = 500
"""A list of tokens up to this long is taken as one sentence."""


class Parsed(NamedTuple):
    """A sentence as a reader found it."""

    document: Document
    sentence: Sentence
    line: int | None
    text: str | None = None
    """The text that the words' offsets index. If None, the words are joined with spaces."""


def surface(token: str) -> str:
    """Give a joined multiword its spaces back."""
    token = " ".join(token.split())
    return _JOINING_UNDERSCORE.sub(" ", token) if "_" in token else token


def tidy_lemma(lemma: str) -> str:
    return "_".join(lemma.lower().split())


def universal_pos(tag: str) -> str:
    return _UPOS.get(tag.upper(), tag.upper())


def sentence_blocks(sentences: Iterable[Parsed], label: str) -> Iterator[Block]:
    """Group sentences into blocks, one sentence a line, and set their words' offsets."""
    block: Block | None = None
    texts: list[str] = []
    offset = count = 0
    for document, sentence, line, text in sentences:
        words = sentence.words
        if not words:
            continue
        goes_on = block is not None and (block.document is document or block.document == document)
        if block is None or not goes_on or _is_full(count, offset - block.start):
            if block:
                block.text = "\n".join([*texts, ""] if goes_on else texts)
                yield block
            offset = offset if goes_on else 0
            block, texts, count = Block(document, offset, ""), [], 0
        text = _place(words, text, offset)
        if len(words) > limits.SENTENCE_WORDS or len(text) > limits.TOKEN_CHARACTERS:
            _check_size(words, text, label, line)
        block.sentences.append(sentence)
        texts.append(text)
        offset += len(text) + 1
        count += len(words)
    if block:
        block.text = "\n".join(texts)
        yield block


def token_blocks(tokens: Sequence[str], document: Document) -> Iterator[Block]:
    """Make blocks of a list of tokens, each of which stays one word."""
    for index, token in enumerate(tokens):
        if not isinstance(token, str) or not token:
            raise InputError(document.name, f"the token at index {index} is {token!r}, not a word")
    if not len(tokens):
        return iter([Block(document, 0, "")])
    sentences = (Parsed(document, Sentence(words), None) for words in _token_sentences(tokens))
    return sentence_blocks(sentences, document.name)


def _token_sentences(tokens: Sequence[str]) -> Iterator[list[Word]]:
    is_long = len(tokens) > _ONE_SENTENCE
    words: list[Word] = []
    for token in tokens:
        words.append(Word(storable(token), 0, 0))
        if is_long and (token in (".", "!", "?") or len(words) == _ONE_SENTENCE):
            yield words
            words = []
    yield words


def _is_full(words: int, characters: int) -> bool:
    return words >= BLOCK_WORDS or characters >= BLOCK_CHARACTERS


def _place(words: list[Word], text: str | None, offset: int) -> str:
    if text is not None:
        for word in words:
            word.start += offset
            word.end += offset
        return text
    for word in words:
        word.start = offset
        word.end = offset = offset + len(word.text)
        offset += 1
    return " ".join([word.text for word in words])


def _check_size(words: list[Word], text: str, label: str, line: int | None) -> None:
    if any(len(word.text) > limits.TOKEN_CHARACTERS for word in words):
        raise InputError(label, limits.LONG_TOKEN, line)
    if len(words) > limits.SENTENCE_WORDS or len(text) > limits.SENTENCE_CHARACTERS:
        raise InputError(label, limits.LONG_SENTENCE, line)
