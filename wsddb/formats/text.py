"""Plain text and subtitles, cut into blocks that depend on nothing but the text."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable, Iterator

from wsddb.document import BLOCK_WORDS, Block, Document
from wsddb.errors import InputError
from wsddb.formats import limits
from wsddb.formats.decoding import CHUNK
from wsddb.formats.sources import ReadOptions, Source

BLOCK_CHARACTERS = 100_000
"""No block is longer, whatever its words and spaces are like."""

_WORDS = re.compile(rf"(?:\s*+\S++){{{BLOCK_WORDS}}}")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
LONG_TOKEN = re.compile(rf"(?<!\S)\S{{{limits.TOKEN_CHARACTERS + 1},}}")
_TOKEN_END = re.compile(r"\A\S+")
_SPEAKER_DASH = re.compile(r"(?m)^ *[-–] *")
_PARAGRAPH_END = re.compile(r"(?:\n[^\S\n]*+\n|\u2029)\s*+")
_LESSER_ENDS = (
    # A full stop after a short capitalised word or an initial may end an abbreviation.
    re.compile(r"""(?:(?<=[a-z]{4})\.|[!?])["'”’)\]]{0,3}\s++(?=["'“‘(\[]?[A-Z])"""),
    re.compile(r"""[.!?]["'”’)\]]{0,3}\s++"""),
    re.compile(r"\n\s*+"),
    re.compile(r"\s++"),
)

log = logging.getLogger(__name__)


def read_text(chunks: Iterable[str], source: Source, options: ReadOptions) -> Iterator[Block]:
    return _blocks(chunks, Document(source.path, source.path), source.label)


def read_srt(chunks: Iterable[str], source: Source, options: ReadOptions) -> Iterator[Block]:
    """The words of SubRip or WebVTT, without numbers, timings, tags or speakers' dashes."""
    from pysubs2 import SSAFile

    content = "".join(chunks)
    cues = SSAFile.from_string(content, "vtt" if content.startswith("WEBVTT") else "srt")
    if content.strip() and not cues:
        cause = "there is no timing such as 00:00:01,000 --> 00:00:03,000; is this SubRip?"
        raise InputError(source.label, cause, 1)
    lines = (_SPEAKER_DASH.sub("", cue.plaintext) + "\n" for cue in cues)
    return read_text(lines, source, options)


def text_blocks(text: str, document: Document) -> Iterator[Block]:
    """Cut a string into blocks. An empty string gives one empty block."""
    chunks = (storable(text[start : start + CHUNK]) for start in range(0, len(text), CHUNK))
    return _blocks(chunks, document, document.name)


def storable(text: str) -> str:
    """Blank out NULs and halves of emoji, which a string can hold and a database cannot."""
    return _UNSTORABLE.sub(" ", text)


def _blocks(chunks: Iterable[str], document: Document, label: str) -> Iterator[Block]:
    """A token as long as an embedded image would stall the parser, so spaces take its place."""
    start, line = 0, 1
    ends_in_token = has_warned = False
    for given in _cut(chunks):
        text = _TOKEN_END.sub(_spaces, given) if ends_in_token else given
        if len(given) > limits.TOKEN_CHARACTERS and (token := LONG_TOKEN.search(given)):
            text = LONG_TOKEN.sub(_spaces, text)
            if not has_warned:
                first = line + given.count("\n", 0, token.start())
                log.warning("%s, line %d: %s, and is skipped", label, first, limits.LONG_TOKEN)
                has_warned = True
        ends_in_token = text[-1:] != given[-1:]
        yield Block(document, start, text)
        start += len(text)
        line += text.count("\n")


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _cut(chunks: Iterable[str]) -> Iterator[str]:
    rest = ""
    for chunk in chunks:
        rest += chunk
        while len(rest) > BLOCK_CHARACTERS:
            end = _block_end(rest[:BLOCK_CHARACTERS], is_last=False)
            yield rest[:end]
            rest = rest[end:]
    while (end := _block_end(rest, is_last=True)) < len(rest):
        yield rest[:end]
        rest = rest[end:]
    yield rest


def _block_end(window: str, is_last: bool) -> int:
    """Find the best break between one and two blocks' worth of words into the window."""
    enough = _WORDS.match(window)
    if not enough and is_last:
        return len(window)
    first = enough.end() if enough else len(window) // 2
    too_many = _WORDS.match(window, first)
    last = too_many.end() if too_many else len(window)
    if found := _PARAGRAPH_END.search(window, first, last):
        return found.end()
    if is_last and not too_many:
        return len(window)
    for pattern in _LESSER_ENDS:
        if found := pattern.search(window, first, last):
            return found.end()
    return len(window)
