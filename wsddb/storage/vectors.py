"""Tagged words' vectors, and their sums by sense. All are whole numbers, so sums are exact."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection, and_, delete, select

from wsddb.storage import bulk, tables
from wsddb.storage.tables import (
    corpora,
    documents,
    encoded_documents,
    sense_vectors,
    sentences,
    word_senses,
)

WORD_TYPE, TOTAL_TYPE = np.dtype("i1"), np.dtype("<i4")

FIXED_POINT = 256
"""A unit vector's parts are far below a half, so this many steps fit a signed byte."""

SEMCOR = "semcor"
_IS_TEACHING = ~corpora.c.automatic & (corpora.c.name != SEMCOR)
"""The model was made from the corpus of that name, so it has nothing to correct."""


class WordVector(NamedTuple):
    sentence: int
    """The sentence's position in its document."""
    position: int
    senses: tuple[int, ...]
    vector: np.ndarray


def as_bytes(vectors: np.ndarray) -> np.ndarray:
    return np.round(vectors * FIXED_POINT).clip(-127, 127).astype(WORD_TYPE)


class Sums:
    """For each sense, the total of its words' vectors and how many there were."""

    def __init__(self) -> None:
        self.totals: dict[int, Any] = defaultdict(int)
        self.counts: dict[int, int] = defaultdict(int)

    def add(self, sense: int, vector: np.ndarray, count: int = 1) -> None:
        self.totals[sense] = self.totals[sense] + vector.astype(TOTAL_TYPE)
        self.counts[sense] += count

    def add_words(self, words: Iterable[WordVector]) -> None:
        for word in words:
            for sense in word.senses:
                self.add(sense, word.vector)

    def merge(self, other: Sums, sign: int = 1) -> None:
        for sense, total in other.totals.items():
            self.add(sense, sign * total, sign * other.counts[sense])


def unencoded_documents(connection: Connection, encoder: str) -> list[Any]:
    """The rows of the training documents that this encoder has not read."""
    done = select(encoded_documents.c.document_id).where(
        encoded_documents.c.document_id == documents.c.id, encoded_documents.c.encoder == encoder
    )
    query = select(documents).join(corpora).where(documents.c.tagged_count > 0)
    return list(connection.execute(query.where(_IS_TEACHING, ~done.exists())))


def gold_places(connection: Connection, encoder: str, hidden: Collection[int]) -> np.ndarray:
    """The senses, sentences and positions of the gold words that have vectors, in that order."""
    ids = select(documents.c.id).join(corpora).join(encoded_documents)
    ids = ids.where(_IS_TEACHING, encoded_documents.c.encoder == encoder)
    own = select(sentences.c.id).where(
        sentences.c.document_id.in_(ids.where(documents.c.id.not_in(hidden)))
    )
    columns = list(word_senses.c["sense_id", "sentence_id", "position"])
    found = np.array(bulk.integer_columns(connection, columns, word_senses.c.sentence_id.in_(own)))
    return found[:, np.lexsort(found[::-1])]


def vectors_at(
    connection: Connection, encoder: str, places: Sequence[tuple[int, int]]
) -> list[np.ndarray]:
    """Of the words at these sentence ids and positions."""
    table = tables.word_vectors
    query = select(*table.c["sentence_id", "position", "vector"]).where(table.c.encoder == encoder)
    rows = bulk.select_in(connection, query, table.c.sentence_id, sorted({s for s, _ in places}))
    found = {(sentence, position): vector for sentence, position, vector in rows}
    return [np.frombuffer(found[place], WORD_TYPE) for place in places]


def save(connection: Connection, encoder: str, document: int, words: Iterable[WordVector]) -> Sums:
    """Store a document's vectors. The caller passes the sums on to `change`."""
    query = select(sentences.c.position, sentences.c.id).where(sentences.c.document_id == document)
    ids, sums, words = dict(connection.execute(query).all()), Sums(), list(words)
    rows = ((ids[w.sentence], w.position, encoder, w.vector.tobytes()) for w in words)
    bulk.insert(connection, tables.word_vectors, rows)
    bulk.insert(connection, encoded_documents, [(document, encoder)])
    sums.add_words(words)
    return sums


def change(connection: Connection, encoder: str, sums: Sums, sign: int = 1) -> None:
    for senses in bulk.chunks(sorted(sums.totals)):
        new = stored_sums(connection, encoder, senses)
        for sense in senses:
            new.add(sense, sign * sums.totals[sense], sign * sums.counts[sense])
        same = sense_vectors.c.encoder == encoder, sense_vectors.c.sense_id.in_(senses)
        connection.execute(delete(sense_vectors).where(*same))
        rows = ((encoder, s, new.totals[s].tobytes(), n) for s, n in new.counts.items() if n > 0)
        bulk.insert(connection, sense_vectors, rows)


def take_out(connection: Connection, document_ids: Sequence[int]) -> None:
    """Subtract what these documents added, for every encoder. Their own rows go with them."""
    for encoder, sums in sums_of_documents(connection, document_ids).items():
        change(connection, encoder, sums, sign=-1)


def stored_sums(connection: Connection, encoder: str, senses: Sequence[int] | None = None) -> Sums:
    sums, query = Sums(), select(sense_vectors).where(sense_vectors.c.encoder == encoder)
    chosen = (query.where(sense_vectors.c.sense_id.in_(ids)) for ids in bulk.chunks(senses or ()))
    for some in [query] if senses is None else chosen:
        for _, sense, total, count in connection.execute(some).all():
            sums.add(sense, np.frombuffer(total, TOTAL_TYPE), count)
    return sums


def sums_of_documents(connection: Connection, ids: Sequence[int] | None = None) -> dict[str, Sums]:
    """By encoder, the sums of these training documents' vectors, or of all."""
    same_word = and_(
        *(word_senses.c[n] == tables.word_vectors.c[n] for n in ("sentence_id", "position"))
    )
    query = (
        select(tables.word_vectors.c.encoder, word_senses.c.sense_id, tables.word_vectors.c.vector)
        .join_from(
            sentences, tables.word_vectors, tables.word_vectors.c.sentence_id == sentences.c.id
        )
        .join(word_senses, same_word)
        .join(documents, documents.c.id == sentences.c.document_id)
        .join(corpora)
        .where(~corpora.c.automatic)
        .execution_options(yield_per=5000)
    )
    found: dict[str, Sums] = defaultdict(Sums)
    chosen = (query.where(sentences.c.document_id.in_(some)) for some in bulk.chunks(ids or ()))
    for some in [query] if ids is None else chosen:
        for encoder, sense, vector in connection.execute(some):
            found[encoder].add(sense, np.frombuffer(vector, WORD_TYPE))
    return found


def encoders(connection: Connection) -> list[str]:
    return list(connection.scalars(select(sense_vectors.c.encoder).distinct()))


def delete_sums(connection: Connection) -> None:
    connection.execute(delete(sense_vectors))
