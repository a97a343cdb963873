"""Things to ingest, and a first pass over each that checks it and hashes its documents."""

from __future__ import annotations

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from wsddb.document import Block, Document, Fingerprint, Sentence
from wsddb.errors import InputError, WsddbError
from wsddb.formats import ReadOptions, find_sources, read, spooled, text_blocks
from wsddb.learn.nltk_corpora import PREFIX, nltk_texts
from wsddb.resources import nltk_corpus
from wsddb.storage.documents import Identity
from wsddb.storage.vectors import SEMCOR

TAUGHT, STDIN = "taught", "stdin"
OWN_CORPORA = SEMCOR, TAUGHT, STDIN

KEY_CHARACTERS = 150
"""Of a word, a metadata field or a corpus's name. WordNet's longest lemma has 71."""

IDENTITY_BYTES = 2000
"""Of a document's id and its file's path together."""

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
    """What its corpus is called unless the user names one."""
    root: str = ""
    """The file or folder that gave that name, if one did. No other may share its corpus."""


@dataclass
class Survey:
    origin: str
    identities: dict[str, Identity] = field(default_factory=dict)
    """By the document's name."""
    keys: Counter[str] = field(default_factory=Counter)
    has_text: bool = False
    is_table_of_senses: bool = False


def file_inputs(
    paths: Iterable[str | os.PathLike[str]], options: ReadOptions, name_apart: bool = False
) -> Iterator[Input]:
    """Each can be read until the next is asked for. With `name_apart`, no two have one path."""
    paths = list(paths)
    renamed = {source.label: source for source in find_sources(paths)} if name_apart else {}
    for path in paths:
        if isinstance(path, str) and path.lower().startswith(PREFIX):
            yield from _nltk_inputs(path[len(PREFIX) :])
            continue
        name = Path(os.path.abspath(path)).name  # noqa: PTH100 (a link keeps its own name)
        corpus = name if os.path.isdir(path) else name.lstrip(".").partition(".")[0]  # noqa: PTH112
        for found in find_sources([path]):
            with spooled(renamed.get(found.label, found)) as source:
                origin = "" if source.spool else source.origin
                yield Input(
                    partial(read, source, options),
                    source.label,
                    source.path,
                    origin,
                    corpus if origin and corpus else STDIN,
                    os.path.realpath(path) if origin else "",
                )


def _nltk_inputs(location: str) -> Iterator[Input]:
    name, _, part = location.strip("/").partition("/")
    name = name.lower()
    if name == SEMCOR:  # with its sense tags, as `init` reads it
        for source in file_inputs([nltk_corpus(name) / part], ReadOptions()):
            yield replace(source, corpus=SEMCOR, root="")
        return
    for file, text in nltk_texts(name, part):
        origin = f"{PREFIX}{name}/{file}"
        blocks = partial(text_blocks, text, Document(file, file))
        yield Input(blocks, origin, file, origin, name, PREFIX + name)


def survey(source: Input) -> Survey:
    """Read an input to its end, so that a broken one is refused before any of it is stored."""
    found = Survey(spelled_out(source.origin))
    hashes: dict[Document, tuple[str, str]] = {}
    for document, blocks in groupby(source.read(), key=attrgetter("document")):
        digest, letters, is_tagged = hashlib.sha256(), Fingerprint(), False
        for block in blocks:
            given = [list(map(_what_was_given, sentence.words)) for sentence in block.sentences]
            digest.update(ascii((document.metadata, block.text, given)).encode())
            words = [word for sentence in block.sentences for word in sentence.words]
            letters.add(word.text for word in words)
            found.keys.update(keys := [key for word in words for key in word.keys])
            found.has_text |= bool(block.text.strip())
            is_tagged |= bool(keys)
        found.is_table_of_senses |= any(
            name.lower() == "sense_key" for name, _ in document.metadata
        )
        hashes[document] = digest.hexdigest(), str(letters) if is_tagged else ""
    if not found.origin:
        listed = repr([(document, digest) for document, (digest, _) in hashes.items()])
        found.origin = (
            "text:" + hashlib.sha256(listed.encode(errors="backslashreplace")).hexdigest()
        )
    for d, some in hashes.items():
        # A document with no id of its own is named after the path, which depends on how the file
        # was reached.
        id_in_file = d.name.removeprefix(d.path)
        found.identities[d.name] = Identity(d.path, d.name, found.origin, id_in_file, *some)
    return found


def spelled_out(name: str) -> str:
    """Escape NULs, and the bytes of an argument or a file's name that are not UTF-8."""
    return name.replace("\0", "\\x00").encode(errors="backslashreplace").decode()


def corpus_name(name: str) -> str:
    name = spelled_out(name)
    if not name.strip() or len(name) > KEY_CHARACTERS:
        raise WsddbError(f"a corpus needs a name of 1 to {KEY_CHARACTERS} characters (--corpus)")
    return name


def check_identities(identities: Iterable[Identity], label: str) -> None:
    for path, name, origin, id_in_file, *_ in identities:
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
