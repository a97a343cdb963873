"""Keep what is indexed within what Postgres can index (2,700 bytes), alike on both databases."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from wsddb.document import Block, Document
from wsddb.errors import DatabaseError, InputError
from wsddb.storage.documents import Identity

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


def shorten_words(block: Block) -> None:
    """A word this long is a URL or encoded data. Its sentence's text keeps it whole."""
    for sentence in block.sentences:
        if too_long := [
            word
            for word in sentence.words
            if len(word.text) + len(word.lemma) + len(word.tag) > KEY_CHARACTERS
        ]:
            for word in too_long:
                word.text, word.lemma, word.tag = (
                    value[:KEY_CHARACTERS] for value in (word.text, word.lemma, word.tag)
                )
            sentence.relations = [
                relation._replace(functor=relation.functor[:KEY_CHARACTERS])
                for relation in sentence.relations
            ]
