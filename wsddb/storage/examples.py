"""Stored training sentences, found by sense."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from wsddb.storage import bulk
from wsddb.storage.tables import corpora, documents, sentences, word_senses, words

_TRAINING = word_senses.join(sentences, sentences.c.id == word_senses.c.sentence_id)
_TRAINING = _TRAINING.join(documents).join(corpora, corpora.c.id == documents.c.corpus_id)


class Occurrence(NamedTuple):
    corpus: str
    document: str
    sentence_id: int
    position: int
    text: str
    start: int
    """The offset of `text` in its document."""


def occurrences(
    connection: Connection, sense: int, lemmas: Collection[str], limit: int
) -> list[Occurrence]:
    """A sense's training occurrences, first those whose sentences hold most of these lemmas."""
    shared = select(func.count(words.c.lemma.distinct())).where(
        words.c.sentence_id == word_senses.c.sentence_id, words.c.lemma.in_(lemmas)
    )
    query = (
        select(corpora.c.name, documents.c.name, sentences.c.id, word_senses.c.position)
        .add_columns(sentences.c.text, sentences.c.start_char)
        .select_from(_TRAINING)
        .where(word_senses.c.sense_id == sense, ~corpora.c.automatic)
        .order_by(shared.scalar_subquery().desc(), sentences.c.id, word_senses.c.position)
    )
    return [Occurrence(*row) for row in connection.execute(query.limit(limit))]


def training_sentences(
    connection: Connection, senses: Sequence[int], hidden_documents: Sequence[int]
) -> list[tuple[str, str]]:
    """The corpus and text of each training sentence that has one of these senses."""
    query = select(corpora.c.name, sentences.c.text).select_from(_TRAINING)
    query = query.where(~corpora.c.automatic, documents.c.id.not_in(hidden_documents)).distinct()
    chosen = (query.where(word_senses.c.sense_id.in_(some)) for some in bulk.chunks(senses))
    return [(corpus, text) for some in chosen for corpus, text in connection.execute(some)]
