"""Taught examples: documents of one sentence, with one tagged word."""

from __future__ import annotations

from dataclasses import dataclass

from sqlalchemy import Connection, select

from wsddb.storage.documents import Corpus, StoredDocument
from wsddb.storage.tables import corpora, documents, senses, sentences, word_senses, words

ORIGIN = "taught:"
"""Stands before a lesson's id where another document has its file's path."""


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


def list_lessons(connection: Connection) -> list[Lesson]:
    """Every lesson, the oldest first."""
    is_lesson = (documents.c.origin > ORIGIN) & (documents.c.origin < ORIGIN + "~")
    first = sentences.c.start_char
    its_sentences = select(sentences.c.id).join(documents).where(is_lesson)
    query = (
        select(documents.c.name, corpora.c.name, sentences.c.text)
        .add_columns(words.c.start_char - first, words.c.end_char - first, senses.c.sense_key)
        .select_from(
            word_senses.join(senses).join(words).join(sentences).join(documents).join(corpora)
        )
        .where(word_senses.c.sentence_id.in_(its_sentences.correlate(None)))
        .order_by(documents.c.id)
    )
    return [Lesson(*row) for row in connection.execute(query)]


def find_lesson(connection: Connection, id: str) -> tuple[Corpus, StoredDocument] | None:
    query = select(corpora, documents).join_from(corpora, documents)
    row = connection.execute(query.where(documents.c.origin == ORIGIN + id)).first()
    width = len(corpora.c)
    return (Corpus(*row[:width]), StoredDocument(*row[width:])) if row else None


def is_empty(connection: Connection, corpus: Corpus) -> bool:
    query = select(documents.c.id).where(documents.c.corpus_id == corpus.id)
    return connection.scalar(query.limit(1)) is None
