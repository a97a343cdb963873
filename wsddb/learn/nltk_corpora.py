"""NLTK's corpora as plain text to ingest: `nltk:reuters`, or a part as `nltk:reuters/test`."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from wsddb.errors import ResourceError
from wsddb.resources import open_nltk_corpus

PREFIX = "nltk:"

_INDENTED_LINE = re.compile(r"\n {4,}")
_HEADLINE = re.compile(r"\A.*\n")


def nltk_texts(name: str, part: str = "") -> Iterator[tuple[str, str]]:
    """Each file's name and text. A blank line parts paragraphs; all annotation is left out."""
    reader = open_nltk_corpus(name)
    text_of = _how_to_read(name, reader)
    files = [file for file in reader.fileids() if not part or f"{file}/".startswith(f"{part}/")]
    if not files:
        some = ", ".join(reader.fileids()[:3])
        raise ResourceError(f"NLTK's corpus {name} has no file {part!r}; its files begin {some}.")
    for file in files:
        yield file, text_of(file)


def _how_to_read(name: str, reader: Any) -> Callable[[str], str]:
    from nltk.corpus.reader import PlaintextCorpusReader, SensevalCorpusReader

    if name == "reuters":
        return lambda file: _news_story(reader.raw(file))
    if isinstance(reader, PlaintextCorpusReader):
        return reader.raw
    if isinstance(reader, SensevalCorpusReader):
        return lambda file: _paragraphs(map(senseval_tokens, reader.instances(file)))
    if hasattr(reader, "sents"):
        return lambda file: _paragraphs(reader.sents(file))
    raise ResourceError(f"NLTK's corpus {name} holds no running text, so it cannot be ingested.")


def senseval_tokens(instance: Any) -> list[str]:
    return [token if isinstance(token, str) else token[0] for token in instance.context]


def _paragraphs(sentences: Iterable[Iterable[str]]) -> str:
    return "\n\n".join(map(" ".join, sentences))


def _news_story(raw: str) -> str:
    """Reuters sets off neither its headline nor its paragraphs with a blank line."""
    return html.unescape(_HEADLINE.sub(r"\g<0>\n", _INDENTED_LINE.sub("\n\n", raw)))
