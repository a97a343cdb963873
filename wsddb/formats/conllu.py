"""CoNLL-U in. Each sentence keeps its lines, so that writing it back loses nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import itemgetter
from typing import Any

from conllu.exceptions import ParseException
from conllu.parser import (
    DEFAULT_FIELDS,
    parse_id_value,
    parse_int_value,
    parse_line,
    parse_pair_value,
)

from wsddb.document import ROOT, Block, Sentence, Word
from wsddb.errors import InputError
from wsddb.formats import limits
from wsddb.formats.decoding import split_lines
from wsddb.formats.ids import DocumentNamer
from wsddb.formats.keys import check_keys, split_keys
from wsddb.formats.sources import ReadOptions, Source
from wsddb.formats.tokens import Parsed, sentence_blocks, tidy_lemma

_parse_id, _parse_head = lru_cache(1024)(parse_id_value), lru_cache(1024)(parse_int_value)
_FIELD_PARSERS = {
    "id": lambda line, i: _parse_id(line[i]),
    "head": lambda line, i: _parse_head(line[i].strip() or "_"),
}
"""The other columns stay text: some are not used, and MISC may give `Sense` twice."""
_annotation = itemgetter("lemma", "upos", "xpos", "deprel")

_SentenceLines = list[tuple[int, str]]
_SurfaceToken = tuple[str, bool, list[Word]]
"""A form as the text has it, whether a space follows, and the words that it stands for."""


def read_conllu(chunks: Iterable[str], source: Source, options: ReadOptions) -> Iterator[Block]:
    return sentence_blocks(_sentences(chunks, source), source.label)


def is_sense(item: str) -> bool:
    """Whether an item of the MISC column gives a sense."""
    return item.partition("=")[0].strip().lower() == "sense"


def comments_of(lines: Iterable[str]) -> dict[str, str]:
    """Keys in lower case. "newdoc" is there for any spelling of it, with the id if it has one."""
    pairs = (parse_pair_value(line[1:]) for line in lines if line.startswith("#"))
    found = {key.lower().replace("_", " "): value or "" for key, value in pairs}
    return found | {"newdoc": found["newdoc id"]} if "newdoc id" in found else found


def _sentences(chunks: Iterable[str], source: Source) -> Iterator[Parsed]:
    namer = DocumentNamer(source)
    document = None
    for lines in _paragraphs(chunks, source.label):
        own_lines = [line for _, line in lines]
        comments = comments_of(own_lines)
        columns = tuple(comments.get("global.columns", "").lower().split())
        if columns and columns[: len(DEFAULT_FIELDS)] != DEFAULT_FIELDS:
            cause = "global.columns must begin with the ten columns of CoNLL-U, in their order"
            raise InputError(source.label, cause, lines[0][0])
        if "newdoc" in comments:
            document = namer.next(comments["newdoc"])
        document = document or namer.whole_file()
        words, tokens = _words(lines, source.label)
        text = comments.get("text", "")
        if not _align(tokens, text):
            text = "".join([form + " " * spaced for form, spaced, _ in tokens]).rstrip()
            _align(tokens, text)
        sentence = Sentence(words, id=comments.get("sent id", ""), source="\n".join(own_lines))
        yield Parsed(document, sentence, lines[0][0], text)


def _paragraphs(chunks: Iterable[str], label: str) -> Iterator[_SentenceLines]:
    """Yield each sentence's lines. Stray comments join the next sentence, or else the last."""
    finished: _SentenceLines = []
    lines: _SentenceLines = []
    has_words, size = False, 0
    for number, line in split_lines(chunks, label, limits.MARKUP_CHARACTERS):
        if line := line.strip("\ufeff ") if line.strip() else "":
            lines.append((number, line if line.startswith("#") else line.rstrip()))
            has_words = has_words or not line.startswith("#")
            size += len(line)
            if size > limits.MARKUP_CHARACTERS:
                raise InputError(label, limits.LONG_SENTENCE, lines[0][0])
        elif has_words:
            if finished:
                yield finished
            finished, lines, has_words, size = lines, [], False, 0
    last = [finished, lines] if has_words else [finished + lines]
    yield from filter(None, last)


def _words(lines: _SentenceLines, label: str) -> tuple[list[Word], list[_SurfaceToken]]:
    words: list[Word] = []
    numbers: list[int] = []
    tokens: list[_SurfaceToken] = []
    range_end = width = 0
    for number, line in lines:
        if line.startswith("#"):
            continue
        width = width or max(line.count("\t") + 1, len(DEFAULT_FIELDS))
        row = _row(line, width, label, number)
        id, form = row["id"], row["form"].strip()
        first, sign, last = id if isinstance(id, tuple) else (id, "", id)
        if sign == ".":  # an empty node of the enhanced graph
            continue
        if first != len(words) + 1:
            hint = "; is a blank line missing before it?" if id == 1 else ""
            cause = f"expected the ID {len(words) + 1}, not {line.split()[0][:20]!r}{hint}"
            raise InputError(label, cause, number)
        if not form:
            raise InputError(label, "the FORM column is empty", number)
        if len(words) >= range_end:
            tokens.append((form, "spaceafter=no" not in row["misc"].lower(), []))
        if sign:
            range_end = last
            continue
        words.append(_word(form, row))
        check_keys(words[-1], label, number)
        tokens[-1][2].append(words[-1])
        numbers.append(number)
    if range_end > len(words):
        raise InputError(label, f"a range runs to word {range_end}, past the end", lines[-1][0])
    _check_tree(words, numbers, label)
    return words, tokens


def _row(line: str, width: int, label: str, number: int) -> dict[str, Any]:
    if (found := line.count("\t") + 1) != width:
        cause = f"expected {width} columns with tabs between them, and found {found}"
        raise InputError(label, cause, number)
    try:
        return parse_line(line, DEFAULT_FIELDS, _FIELD_PARSERS)
    except (ParseException, ValueError) as error:
        raise InputError(label, f"the ID or HEAD is malformed ({error!s:.100})", number) from None


def _word(form: str, row: dict[str, Any]) -> Word:
    lemma, upos, tag, relation = [
        "" if value == "_" else value.strip() for value in _annotation(row)
    ]
    word = Word(form, 0, 0, tidy_lemma(lemma), tag, upos.upper(), label=relation)
    word.head = None if row["head"] is None else row["head"] - 1
    if "=" in row["misc"]:
        senses = [item.partition("=")[2] for item in row["misc"].split("|") if is_sense(item)]
        word.keys = tuple(key for key in split_keys(" ".join(senses)) if key != "_")
    return word


def _check_tree(words: list[Word], numbers: list[int], label: str) -> None:
    heads = [word.head for word in words if word.head is not None]
    if not heads:
        return
    for word, number in zip(words, numbers, strict=True):
        if word.head is None:
            raise InputError(
                label, "this word has no HEAD; give all of a sentence's or none", number
            )
        if not ROOT <= word.head < len(words):
            raise InputError(label, f"the HEAD {word.head + 1} is no word of the sentence", number)
    first_reached_from: dict[int, int] = {}
    for start in range(len(words)):
        index = start
        while index != ROOT and index not in first_reached_from:
            first_reached_from[index] = start
            index = heads[index]
        if first_reached_from.get(index) == start:
            raise InputError(label, "the heads form a cycle", numbers[index])


def _align(tokens: list[_SurfaceToken], text: str) -> bool:
    """Set the words' offsets in a text, and say whether it is made of exactly these tokens."""
    position = 0
    for form, _, words in tokens:
        start = text.find(form, position)
        if start < 0 or text[position:start].strip():
            return False
        position = start + len(form)
        if len(words) > 1 and "".join([word.text for word in words]) == form:
            for word in words:
                word.start = start
                word.end = start = start + len(word.text)
        else:
            for word in words:
                word.start, word.end = start, position
    return position == len(text)
