"""Choose a source's reader and run it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import PurePosixPath

from wsddb.document import Block
from wsddb.errors import InputError
from wsddb.formats.conllu import read_conllu
from wsddb.formats.decoding import decode
from wsddb.formats.penn import read_ptb
from wsddb.formats.raganato import read_raganato
from wsddb.formats.records import read_csv, read_jsonl
from wsddb.formats.semcor import read_semcor
from wsddb.formats.senseval import read_senseval
from wsddb.formats.sources import ReadOptions, Source
from wsddb.formats.text import read_srt, read_text
from wsddb.formats.ufsac import read_ufsac

_READERS = {
    "text": read_text,
    "jsonl": read_jsonl,
    "csv": read_csv,
    "conllu": read_conllu,
    "ptb": read_ptb,
    "semcor": read_semcor,
    "raganato": read_raganato,
    "ufsac": read_ufsac,
    "senseval": read_senseval,
    "srt": read_srt,
}
INPUT_FORMATS = tuple(_READERS)

_SUFFIXES = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".tsv": "csv",
    ".conllu": "conllu",
    ".conll": "conllu",
    ".conllulex": "conllu",
    ".conllup": "conllu",
    ".cupt": "conllu",
    ".srt": "srt",
    ".vtt": "srt",
    ".mrg": "ptb",
    ".ptb": "ptb",
    ".tree": "ptb",
    ".trees": "ptb",
    ".penn": "ptb",
}
_MARKUP_SUFFIXES = (".xml", ".sgml", ".sgm")
_ROOT = re.compile(r"(?s)(?:\s|<!--.*?-->|<[?!][^>]*+>|\]\s*+>)*+<([\w:.-]+)")
_UFSAC_ELEMENT = re.compile(r"<(?:document|paragraph|word)\b")
_SENSEVAL_ELEMENT = re.compile(r"<(?:lexelt|head)\b")
# Only openings that prose never has.
_OPENINGS = {
    "conllu": re.compile(r"\s*+(?:#.*+\n)*+1(?:-\d+)?(?:\t[^\t\n]++){9,}(?:\n|$)"),
    "ptb": re.compile(r"\s*+\(\s*+(?:ROOT|TOP)?\s*+\(?[A-Z][-A-Z=\d]*+\s*+\([A-Z]"),
    "srt": re.compile(r"WEBVTT\s|\s*+\d+ *\n\d+:\d\d:\d\d,\d+ --> "),
    "jsonl": re.compile(r'\s*+\{ *+"[^"\n]*+" *+:.*+(?:(?<=\})|\Z)'),
}


def read(source: Source, options: ReadOptions | None = None) -> Iterator[Block]:
    """Stream a source's blocks. Whatever is wrong with it raises InputError while iterating."""
    options = options or ReadOptions()
    chunks = decode(source, options.encoding)
    head = next(chunks)
    format = (options.format or _format_of(source, head)).lower()
    if format not in _READERS:
        cause = f"there is no format called {format!r}; choose from {', '.join(INPUT_FORMATS)}"
        raise InputError(source.label, cause)
    yield from _READERS[format](chain([head], chunks), source, options)


def _format_of(source: Source, head: str) -> str:
    name = source.path.lower().removesuffix(".gz").removesuffix(".xz")
    suffix = PurePosixPath(name).suffix
    if suffix in _SUFFIXES:
        return _SUFFIXES[suffix]
    found = _ROOT.match(head)
    root = found[1].lower() if found else ""
    if root == "contextfile" or (root == "context" and "<wf" in head):
        return "semcor"
    if root == "lexelt" or (root == "corpus" and _SENSEVAL_ELEMENT.search(head)):
        return "senseval"
    if root == "corpus":
        return "ufsac" if _UFSAC_ELEMENT.search(head) else "raganato"
    if root != "html" and (suffix in _MARKUP_SUFFIXES or head.startswith("<?xml")):
        start = f"its root element is <{root}>" if root else "it has no root element"
        start = start if head.strip() else "it is empty"
        cause = f"{start}, so it is not a corpus that wsddb knows; name its format with --from"
        raise InputError(source.label, cause, 1)
    return next((format for format, opening in _OPENINGS.items() if opening.match(head)), "text")
