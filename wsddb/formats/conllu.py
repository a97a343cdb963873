"""CoNLL-U in. Each sentence keeps its lines, so that writing it back loses nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from wsddb.document import ROOT, Block, Sentence, Word
from wsddb.errors import InputError
from wsddb.formats import limits
from wsddb.formats.decoding import split_lines
from wsddb.formats.names import DocumentNamer
from wsddb.formats.sources import ReadOptions, Source
from wsddb.formats.tokens import Parsed, sentence_blocks, split_keys, tidy_lemma

NEW_DOCUMENT = re.compile(r"(?im)^# *newdoc(?:[ _]+id *=(.*)| *)$")
_SENTENCE_ID = re.compile(r"(?im)^# *sent_id *=(.*)$")
_TEXT = re.compile(r"(?im)^# *text *=(.*)$")
_ID = re.compile(r"([0-9]{1,6})(?:([-.])([0-9]{1,6}))?")
_COLUMNS = 10

Lines = list[tuple[int, str]]
Token = tuple[str, bool, list[Word]]
"""A form as the text has it, whether a space follows, and the words that it stands for."""


def read_conllu(chunks: Iterable[str], source: Source, options: ReadOptions) -> Iterator[Block]:
    return sentence_blocks(_sentences(chunks, source), source.label)


def is_sense(item: str) -> bool:
    """Whether an item of the MISC column gives a sense."""
    return item.partition("=")[0].strip().lower() == "sense"


def _sentences(chunks: Iterable[str], source: Source) -> Iterator[Parsed]:
    namer = DocumentNamer(source)
    document = None
    for lines in _paragraphs(chunks, source.label):
        comments = "\n".join([line for _, line in lines if line.startswith("#")])
        if new_document := NEW_DOCUMENT.findall(comments):
            document = namer.next(new_document[-1])
        document = document or namer.whole_file()
        words, tokens = _words(lines, source.label)
        id, given = _SENTENCE_ID.search(comments), _TEXT.search(comments)
        text = given[1].strip() if given else ""
        if not _align(tokens, text):
            text = "".join([form + " " * spaced for form, spaced, _ in tokens]).rstrip()
            _align(tokens, text)
        own_lines = "\n".join([line for _, line in lines])
        sentence = Sentence(words, id=id[1].strip() if id else "", source=own_lines)
        yield Parsed(document, sentence, lines[0][0], text)


def _paragraphs(chunks: Iterable[str], label: str) -> Iterator[Lines]:
    """Yield each sentence's lines. Stray comments join the next sentence, or else the last."""
    finished: Lines = []
    lines: Lines = []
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


def _words(lines: Lines, label: str) -> tuple[list[Word], list[Token]]:
    words: list[Word] = []
    numbers: list[int] = []
    tokens: list[Token] = []
    range_end = 0
    for number, line in lines:
        if line.startswith("#"):
            continue
        columns = line.split("\t")
        if len(columns) != _COLUMNS:
            cause = f"expected {_COLUMNS} columns with tabs between them, and found {len(columns)}"
            raise InputError(label, cause, number)
        id = _ID.fullmatch(columns[0])
        if id and id[2] == ".":  # an empty node of the enhanced graph
            continue
        if not id or int(id[1]) != len(words) + 1:
            cause = f"expected the ID {len(words) + 1}, not {columns[0][:20]!r}"
            hint = "; is a blank line missing before it?" if columns[0] == "1" else ""
            raise InputError(label, cause + hint, number)
        form, misc = columns[1].strip(), columns[9]
        if not form:
            raise InputError(label, "the FORM column is empty", number)
        if len(words) >= range_end:
            tokens.append((form, "spaceafter=no" not in misc.lower(), []))
        if id[2]:
            range_end = int(id[3])
            continue
        words.append(_word(form, columns, label, number))
        tokens[-1][2].append(words[-1])
        numbers.append(number)
    if range_end > len(words):
        raise InputError(label, f"a range runs to word {range_end}, past the end", lines[-1][0])
    _check_tree(words, numbers, label)
    return words, tokens


def _word(form: str, columns: list[str], label: str, number: int) -> Word:
    lemma, upos, tag, _, head, relation = [
        "" if column == "_" else column.strip() for column in columns[2:8]
    ]
    if head and not (head.isdecimal() and len(head) < 7):
        raise InputError(label, f"the HEAD column holds {head[:20]!r}, not a word's ID", number)
    word = Word(form, 0, 0, tidy_lemma(lemma), tag, upos.upper(), label=relation)
    word.head = int(head) - 1 if head else None
    if "=" in columns[9]:
        senses = [item.partition("=")[2] for item in columns[9].split("|") if is_sense(item)]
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
        if word.head >= len(words):
            raise InputError(label, f"the HEAD {word.head + 1} is no word of the sentence", number)
    first_reached_from: dict[int, int] = {}
    for start in range(len(words)):
        index = start
        while index != ROOT and index not in first_reached_from:
            first_reached_from[index] = start
            index = heads[index]
        if first_reached_from.get(index) == start:
            raise InputError(label, "the heads form a cycle", numbers[index])


def _align(tokens: list[Token], text: str) -> bool:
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
