"""Tagged words' vectors."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection, select

from wsddb.storage import bulk, tables
from wsddb.storage.tables import (
    corpora,
    documents,
    encoded_documents,
    sentences,
    word_senses,
)

WORD_TYPE = np.dtype("i1")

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


def save(connection: Connection, encoder: str, document: int, words: Iterable[WordVector]) -> None:
    query = select(sentences.c.position, sentences.c.id).where(sentences.c.document_id == document)
    ids = dict(connection.execute(query).all())
    rows = ((ids[w.sentence], w.position, encoder, w.vector.tobytes()) for w in words)
    bulk.insert(connection, tables.word_vectors, rows)
    bulk.insert(connection, encoded_documents, [(document, encoder)])
