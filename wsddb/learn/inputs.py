"""Things to ingest, and a first pass over each that checks it and hashes its documents."""

from __future__ import annotations

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from wsddb.document import Block, Document, Sentence
from wsddb.errors import DatabaseError, InputError
from wsddb.formats import ReadOptions, find_sources, read, spooled, text_blocks
from wsddb.learn.nltk_corpora import PREFIX, nltk_texts
from wsddb.resources import nltk_corpus
from wsddb.storage.documents import Identity

_what_was_given = attrgetter("text", "lemma", "tag", "upos", "head", "label", "keys")


@dataclass(frozen=True)
class Input:
    """A file, or anything else that gives the same blocks each time it is read."""

    read: Callable[[], Iterator[Block]]
    label: str
    """What errors call it."""
    path: str
    origin: str
    """Where it lives. If it lives nowhere this is empty, and it replaces nothing."""
    corpus: str
    """The corpus it goes into unless the user names one."""


@dataclass
class Survey:
    origin: str
    identities: dict[str, Identity]
    """By the document's name."""
    keys: Counter[str]
    tagged: set[str]
    """The names of the documents that have gold keys."""


def file_inputs(paths: Iterable[str | os.PathLike[str]], options: ReadOptions) -> Iterator[Input]:
    """Each input can be read until the next is asked for."""
    for path in paths:
        if isinstance(path, str) and path.lower().startswith(PREFIX):
            yield from _nltk_inputs(path[len(PREFIX) :])
            continue
        name = Path(os.path.abspath(path)).name  # noqa: PTH100 (a link keeps its own name)
        corpus = name if os.path.isdir(path) else name.partition(".")[0]  # noqa: PTH112
        for found in find_sources([path]):
            with spooled(found) as source:
                origin = "" if source.spool else source.origin
                yield Input(
                    partial(read, source, options),
                    source.label,
                    source.path,
                    origin,
                    corpus if origin and corpus else "stdin",
                )


def _nltk_inputs(location: str) -> Iterator[Input]:
    name, _, part = location.strip("/").partition("/")
    name = name.lower()
    if name == "semcor":  # with its sense tags, as `init` reads it
        for source in file_inputs([nltk_corpus(name) / part], ReadOptions()):
            yield replace(source, corpus=name)
        return
    for file, text in nltk_texts(name, part):
        origin = f"{PREFIX}{name}/{file}"
        yield Input(partial(text_blocks, text, Document(file, file)), origin, file, origin, name)


def survey(source: Input) -> Survey:
    """Read an input to its end, so that a broken one is refused before any of it is stored."""
    digests: dict[Document, str] = {}
    keys: Counter[str] = Counter()
    tagged: set[str] = set()
    for document, blocks in groupby(source.read(), key=attrgetter("document")):
        own: Counter[str] = Counter()
        digests[document] = digest(_counting_keys(blocks, own))
        keys.update(own)
        tagged.update([document.name] if own else [])
    origin = source.origin or "text:" + _hash(repr(list(digests.items())))
    identities = {
        # A document with no id of its own is named after the path, which depends on how the file
        # was reached.
        d.name: Identity(d.path, d.name, origin, d.name.removeprefix(d.path), text_digest)
        for d, text_digest in digests.items()
    }
    return Survey(origin, identities, keys, tagged)


def digest(blocks: Iterable[Block]) -> str:
    """A hash of one document's blocks, as a reader gave them."""
    hashed = hashlib.sha256()
    for block in blocks:
        given = [list(map(_what_was_given, sentence.words)) for sentence in block.sentences]
        hashed.update(ascii((block.document.metadata, block.text, given)).encode())
    return hashed.hexdigest()


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


def _counting_keys(blocks: Iterable[Block], keys: Counter[str]) -> Iterator[Block]:
    for block in blocks:
        keys.update(key for s in block.sentences for word in s.words for key in word.keys)
        yield block


KEY_CHARACTERS = 150
"""Of a word, a metadata field or a corpus's name. WordNet's longest lemma has 71."""

IDENTITY_BYTES = 2000
"""Of a document's id and its file's path together."""


def spelled_out(name: str) -> str:
    """Escape NULs, and the bytes of an argument or a file's name that are not UTF-8."""
    return name.replace("\0", "\\x00").encode(errors="backslashreplace").decode()


def corpus_name(name: str) -> str:
    name = spelled_out(name)
    if not name.strip() or len(name) > KEY_CHARACTERS:
        raise DatabaseError(f"a corpus needs a name of 1 to {KEY_CHARACTERS} characters (--corpus)")
    return name


def check_identities(identities: Iterable[Identity], label: str) -> None:
    for path, name, origin, id_in_file, _digest in identities:
        if max(len((place + id_in_file).encode()) for place in (path, origin)) > IDENTITY_BYTES:
            cause = f"the id {name[:20]!r}..., with the file's path, is longer than the limit"
            raise InputError(label, f"{cause} of {IDENTITY_BYTES:,} bytes")


def with_short_fields(document: Document) -> Document:
    fields = {name[:KEY_CHARACTERS]: value for name, value in document.metadata}
    return replace(document, metadata=tuple(fields.items()))


def with_short_words(block: Block) -> Block:
    """A word this long is a URL or encoded data. Its sentence's text keeps it whole."""
    words = (word for sentence in block.sentences for word in sentence.words)
    if all(len(word.text) + len(word.lemma) + len(word.tag) <= KEY_CHARACTERS for word in words):
        return block
    short = slice(KEY_CHARACTERS)
    sentences = [
        Sentence(
            [
                replace(w, text=w.text[short], lemma=w.lemma[short], tag=w.tag[short])
                for w in s.words
            ],
            [relation._replace(functor=relation.functor[short]) for relation in s.relations],
        )
        for s in block.sentences
    ]
    return replace(block, sentences=sentences)
