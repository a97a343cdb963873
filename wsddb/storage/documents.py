"""Which corpora, documents and lessons there are."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, select, union, update

from wsddb.document import Fingerprint
from wsddb.errors import WsddbError
from wsddb.storage import bulk
from wsddb.storage.tables import (
    corpora,
    document_metadata,
    documents,
    repeated_documents,
    senses,
    sentences,
    synsets,
    word_senses,
    words,
)

Place = tuple[int, int]
"""A sentence's id, and a word's position in it."""


class Corpus(NamedTuple):
    id: int
    name: str
    automatic: bool
    """Its senses are the tagger's own output, and never count as training data."""


class CorpusSize(NamedTuple):
    corpus: str
    automatic: bool
    documents: int
    sentences: int
    words: int
    tagged: int


class Identity(NamedTuple):
    """What tells one document, and one version of it, from another."""

    path: str
    name: str
    origin: str
    """Where the file was. It keeps apart files that share a name."""
    id_in_file: str
    digest: str
    fingerprint: str
    """Of its letters alone, if it has gold senses."""


class StoredDocument(NamedTuple):
    id: int
    corpus_id: int
    path: str
    name: str
    origin: str
    id_in_file: str
    digest: str
    analyser: str
    sentence_count: int
    word_count: int
    tagged_count: int
    fingerprint: str


def find_corpus(connection: Connection, name: str) -> Corpus | None:
    row = connection.execute(select(corpora).where(corpora.c.name == name)).first()
    return Corpus(*row) if row else None


def require_corpus(connection: Connection, name: str) -> Corpus:
    if corpus := find_corpus(connection, name):
        return corpus
    names = ", ".join(size.corpus for size in corpus_sizes(connection)) or "none"
    raise WsddbError(f"there is no corpus called {name!r}; there are: {names}")


def add_corpus(connection: Connection, name: str, automatic: bool) -> Corpus:
    corpus = Corpus(bulk.next_id(connection, corpora), name, automatic)
    bulk.insert(connection, corpora, [corpus])
    return corpus


def delete_corpus(connection: Connection, corpus: Corpus) -> None:
    connection.execute(delete(corpora).where(corpora.c.id == corpus.id))


def corpus_sizes(connection: Connection) -> list[CorpusSize]:
    sizes = (documents.c.sentence_count, documents.c.word_count, documents.c.tagged_count)
    query = (
        select(corpora.c.name, corpora.c.automatic, func.count(documents.c.id))
        .add_columns(*(func.coalesce(func.sum(size), 0) for size in sizes))
        .select_from(corpora.outerjoin(documents))
        .group_by(corpora.c.name, corpora.c.automatic)
        .order_by(corpora.c.name)
    )
    rows = connection.execute(query)
    return [CorpusSize(name, automatic, *map(int, rest)) for name, automatic, *rest in rows]


def corpus_of_file(connection: Connection, origin: str) -> str | None:
    """The name of a training corpus that holds this file."""
    query = select(corpora.c.name).join(documents).where(documents.c.origin == origin)
    return connection.scalar(query.where(~corpora.c.automatic).limit(1))


def metadata_fields(connection: Connection) -> list[str]:
    field = document_metadata.c.field
    return list(connection.scalars(select(field).distinct().order_by(field)))


def in_corpus(connection: Connection, corpus: Corpus) -> list[StoredDocument]:
    return _documents(connection, documents.c.corpus_id == corpus.id)


def same_file_or_path(
    connection: Connection, corpus: Corpus, origin: str, path: str, id_in_file: str | None = None
) -> list[StoredDocument]:
    """The corpus's documents from this file, or from one with the same path."""
    rows = connection.execute(
        _same_file_or_path_query(id_in_file is not None),
        {"corpus": corpus.id, "origin": origin, "path": path, "id_in_file": id_in_file},
    )
    return [StoredDocument(*row) for row in rows]


@cache
def _same_file_or_path_query(by_id: bool) -> Any:
    # Two halves, each on an index of its own, whatever the planner knows of the table.
    query = select(documents).where(documents.c.corpus_id == bindparam("corpus"))
    if by_id:
        query = query.where(documents.c.id_in_file == bindparam("id_in_file"))
    return union(
        *(query.where(documents.c[name] == bindparam(name)) for name in ("origin", "path"))
    )


def with_digests(
    connection: Connection, digests: Sequence[str], automatic: bool
) -> Iterator[tuple[Corpus, StoredDocument]]:
    for some in bulk.chunks(digests):
        yield from _with_corpora(
            connection, documents.c.digest.in_(some), corpora.c.automatic == automatic
        )


def below(
    connection: Connection, root: str, limit: int | None = None, corpus: str | None = None
) -> list[tuple[Corpus, StoredDocument]]:
    """The documents from this file, or from the files in this folder."""
    origin, folder = documents.c.origin, root + (os.sep if os.path.isabs(root) else "/")  # noqa: PTH117
    is_below = (origin == root) | ((origin >= folder) & (origin <= folder + "\U0010ffff"))
    return _with_corpora(
        connection, is_below, *[corpora.c.name == corpus] * bool(corpus), limit=limit
    )


def _with_corpora(
    connection: Connection, *conditions: Any, limit: int | None = None
) -> list[tuple[Corpus, StoredDocument]]:
    query = select(corpora, documents).join_from(corpora, documents).where(*conditions).limit(limit)
    width = len(corpora.c)
    return [
        (Corpus(*row[:width]), StoredDocument(*row[width:])) for row in connection.execute(query)
    ]


def move(connection: Connection, stored: StoredDocument, to: Identity) -> None:
    place = {"origin": to.origin, "path": to.path, "name": to.name}
    connection.execute(update(documents).where(documents.c.id == stored.id).values(place))


def tags_of(connection: Connection, stored: StoredDocument) -> list[tuple[int, str]]:
    """The offset and sense key of each of a document's tags."""
    query = select(words.c.start_char, senses.c.sense_key).where(
        sentences.c.document_id == stored.id
    )
    query = query.select_from(word_senses.join(senses).join(words).join(sentences))
    return sorted((start, key) for start, key in connection.execute(query))


def tagged_with(connection: Connection, lexicon: int) -> list[tuple[Corpus, StoredDocument, int]]:
    """The documents that have senses of a lexicon, and how many times."""
    its = select(senses.c.id).where(senses.c.lexicon_id == lexicon)
    query = select(sentences.c.document_id, func.count()).group_by(sentences.c.document_id)
    query = query.join(word_senses, word_senses.c.sentence_id == sentences.c.id)
    times = dict(connection.execute(query.where(word_senses.c.sense_id.in_(its))).all())
    found = (_with_corpora(connection, documents.c.id.in_(ids)) for ids in bulk.chunks(list(times)))
    return [(corpus, stored, times[stored.id]) for some in found for corpus, stored in some]


def untag(connection: Connection, stored: StoredDocument, lexicon: int) -> None:
    """Delete a lexicon's tags. The document then counts as changed, so its file restores them."""
    own = select(sentences.c.id).where(sentences.c.document_id == stored.id)
    its = select(senses.c.id).where(senses.c.lexicon_id == lexicon)
    is_own = word_senses.c.sentence_id.in_(own)
    connection.execute(delete(word_senses).where(is_own, word_senses.c.sense_id.in_(its)))
    tagged = select(word_senses.c.sentence_id, word_senses.c.position).where(is_own).distinct()
    left = select(func.count()).select_from(tagged.subquery()).scalar_subquery()
    connection.execute(
        update(documents).where(documents.c.id == stored.id).values(tagged_count=left, digest="")
    )


def set_fingerprints(connection: Connection) -> None:
    """For the tagged documents that were stored without one."""
    rows = []
    for stored in training_documents(connection):
        if not stored.fingerprint:
            query = select(words.c.text).join(sentences).where(sentences.c.document_id == stored.id)
            texts = connection.scalars(query.order_by(sentences.c.position, words.c.position))
            rows.append((stored.id, str(Fingerprint(texts))))
    bulk.update(connection, documents, ["fingerprint"], rows)


def training_documents(connection: Connection) -> list[StoredDocument]:
    """The documents whose sense tags are learned from."""
    return _documents(connection, documents.c.tagged_count > 0, ~corpora.c.automatic)


def with_ids(connection: Connection, ids: Collection[int]) -> list[StoredDocument]:
    return _documents(connection, documents.c.id.in_(ids))


def _documents(connection: Connection, *conditions: Any) -> list[StoredDocument]:
    query = select(documents).join(corpora).where(*conditions).order_by(documents.c.id)
    return [StoredDocument(*row) for row in connection.execute(query)]


def delete_documents(connection: Connection, ids: Sequence[int]) -> None:
    for some in bulk.chunks(ids):
        connection.execute(delete(documents).where(documents.c.id.in_(some)))


LESSON_ORIGIN = "taught:"
"""Stands before a lesson's id where another document has its file's path."""
_IS_LESSON = (documents.c.origin > LESSON_ORIGIN) & (documents.c.origin < LESSON_ORIGIN + "z")


@dataclass(frozen=True)
class Lesson:
    """A taught example."""

    id: str
    corpus: str
    text: str
    """The sentence."""
    start: int
    """The offsets in `text` of the word, or of a multiword's first token."""
    end: int
    sense_key: str
    """For a word that was taught to have no sense, one like `mark%none:n`."""
    word: str
    """As the sentence has it: from a multiword's first token to its last."""
    definition: str


def list_lessons(connection: Connection, id: str = "") -> list[Lesson]:
    """Every lesson, the oldest first, or just the one with this id."""
    first = sentences.c.start_char
    is_wanted = documents.c.origin == LESSON_ORIGIN + id if id else _IS_LESSON
    its_sentences = select(sentences.c.id).join(documents).where(is_wanted)
    part = words.alias()
    last = select(func.max(part.c.end_char)).where(
        part.c.sentence_id == words.c.sentence_id, part.c.first_part == words.c.position
    )
    query = (
        select(documents.c.name, corpora.c.name, sentences.c.text)
        .add_columns(words.c.start_char - first, words.c.end_char - first, senses.c.sense_key)
        .add_columns(func.coalesce(last.scalar_subquery(), words.c.end_char) - first)
        .add_columns(synsets.c.definition)
        .select_from(word_senses.join(senses).join(synsets).join(words).join(sentences))
        .join(documents)
        .join(corpora)
        # Twice, or one database or the other reads every tagged word to find the lessons.
        .where(is_wanted, word_senses.c.sentence_id.in_(its_sentences.correlate(None)))
        .order_by(documents.c.id)
    )
    return [
        Lesson(id_, corpus, text, start, end, key, text[start:stop], definition)
        for id_, corpus, text, start, end, key, stop, definition in connection.execute(query)
    ]


def find_lesson(connection: Connection, id: str) -> tuple[Corpus, StoredDocument] | None:
    return next(iter(_with_corpora(connection, documents.c.origin == LESSON_ORIGIN + id)), None)


def is_empty(connection: Connection, corpus: Corpus) -> bool:
    query = select(documents.c.id).where(documents.c.corpus_id == corpus.id)
    return connection.scalar(query.limit(1)) is None


# SemCor is 352 of the Brown corpus's 500 samples, tokenised otherwise and without their headlines,
# so no hash can match them. Their names do: SemCor's br-a01 is Brown's ca01.
BROWN_ORIGIN = "nltk:brown/c"
SEMCOR_NAME = re.compile(r"br-([a-r]\d\d)(?:\.xml)?")


def may_be_shared(document: Identity | StoredDocument) -> bool:
    is_shared = document.origin.startswith((BROWN_ORIGIN, LESSON_ORIGIN))
    return is_shared or bool(SEMCOR_NAME.fullmatch(document.name))


def find_repeats(connection: Connection) -> set[int]:
    """The ids of the Brown samples that are also stored as SemCor's, and of the lessons whose
    sentence an earlier lesson has."""
    first = select(func.min(documents.c.id)).where(_IS_LESSON).group_by(documents.c.fingerprint)
    later = select(documents.c.id).where(_IS_LESSON, documents.c.id.not_in(first.correlate(None)))
    training = select(documents).join(corpora).where(~corpora.c.automatic)
    tagged = training.where(documents.c.tagged_count > 0, documents.c.name.startswith("br-"))
    names = (SEMCOR_NAME.fullmatch(row.name) for row in connection.execute(tagged))
    origins = [BROWN_ORIGIN + name[1] for name in names if name]
    return set(connection.scalars(later)) | {
        row.id
        for some in bulk.chunks(origins)
        for row in connection.execute(training.where(documents.c.origin.in_(some)))
    }


def marked_repeats(connection: Connection) -> set[int]:
    """The ids of the documents that the counts now leave out."""
    return set(connection.scalars(select(repeated_documents)))


def mark_repeats(connection: Connection, ids: Collection[int]) -> None:
    connection.execute(delete(repeated_documents))
    bulk.insert(connection, repeated_documents, [(id_,) for id_ in sorted(ids)])
