"""Penn Treebank brackets, read without recursion and turned into dependencies as they close."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from wsddb.document import ROOT, Block, Sentence, Word
from wsddb.errors import InputError
from wsddb.formats import limits
from wsddb.formats.decoding import split_lines
from wsddb.formats.ids import DocumentNamer
from wsddb.formats.penn.heads import combine
from wsddb.formats.penn.phrases import Phrase
from wsddb.formats.sources import ReadOptions, Source
from wsddb.formats.tokens import Parsed, sentence_blocks, surface

_TOKEN = re.compile(r"[()]|[^\s()]+")
_COMMENT = ("#", ";", "*x*", "%")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_WRAPPERS = ("", "ROOT", "TOP", "S1")


@dataclass(slots=True)
class _Bracket:
    label: str | None = None
    text: str = ""
    children: list[Phrase] = field(default_factory=list)


def read_ptb(chunks: Iterable[str], source: Source, options: ReadOptions) -> Iterator[Block]:
    document = DocumentNamer(source).whole_file()
    trees = _trees(split_lines(chunks, source.label), source.label)
    return sentence_blocks((Parsed(document, Sentence(w), line) for w, line in trees), source.label)


def _trees(lines: Iterable[tuple[int, str]], label: str) -> Iterator[tuple[list[Word], int]]:
    stack: list[_Bracket] = []
    words: list[Word] = []
    first_line = 0
    unclosed = "the tree that starts here lacks a closing bracket"
    for number, line in lines:
        if not stack and line.lstrip().startswith(_COMMENT):
            continue
        for found in _TOKEN.finditer(line):
            token = found[0]
            if token == "(":
                if not stack:
                    first_line = number
                elif stack[-1].label is None:
                    stack[-1].label = ""
                if len(stack) > 1 and stack[-1].label in _WRAPPERS and stack[-2].children:
                    raise InputError(label, unclosed, first_line)
                if len(stack) == limits.NESTING:
                    raise InputError(label, limits.DEEP_NESTING, number)
                stack.append(_Bracket())
            elif not stack:
                raise InputError(label, f"{token[:40]!r} is outside any tree", number)
            elif token == ")":
                bracket = stack.pop()
                if bracket.text and bracket.children:
                    cause = f"{bracket.text[1:40]!r} needs a bracket and a tag of its own"
                    raise InputError(label, cause, number)
                phrase = _close(bracket, words)
                if len(words) > limits.SENTENCE_WORDS:
                    raise InputError(label, limits.LONG_SENTENCE, first_line)
                if phrase and stack:
                    stack[-1].children.append(phrase)
                elif phrase:
                    phrase.word.head, phrase.word.label = ROOT, "ROOT"
                    yield words, first_line
                    words = []
            elif stack[-1].label is None:
                stack[-1].label = token.upper()
            else:
                stack[-1].text += f" {token}"
                if len(stack[-1].text) > limits.TOKEN_CHARACTERS + 1:
                    raise InputError(label, limits.LONG_TOKEN, number)
    if stack:
        raise InputError(label, unclosed, first_line)


def _close(bracket: _Bracket, words: list[Word]) -> Phrase | None:
    """Finish a bracket. A trace, or a phrase of nothing but traces, comes to nothing."""
    label = bracket.label or ""
    category, *functions = [label] if label.startswith("-") else re.split("[-=|]", label)
    if category in ("-NONE-", "CODE"):
        return None
    if bracket.text:
        text = surface(bracket.text).replace("\\/", "/").replace("\\*", "*")
        words.append(Word(_ESCAPES.get(text, text), 0, 0, tag=category))
        return Phrase(category, words[-1], len(words) - 1, is_word=True)
    if not bracket.children:
        return None
    return combine("S" if category in _WRAPPERS else category, set(functions), bracket.children)
