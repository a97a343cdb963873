"""Analysed documents, turned into rows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import Connection, Table, update

from wsddb.document import Block, Document
from wsddb.storage import bulk
from wsddb.storage.documents import Corpus, Identity
from wsddb.storage.tables import (
    document_metadata,
    documents,
    encoded_documents,
    relations,
    sentences,
    word_senses,
    word_vectors,
    words,
)
from wsddb.storage.vectors import WordVector


@dataclass
class _Sizes:
    """A document whose blocks are still arriving."""

    id: int
    blocks: int = 0
    sentences: int = 0
    words: int = 0
    tagged: int = 0


class DocumentWriter:
    """Turns documents into rows, which reach the database at each `flush`."""

    _TABLES = (
        document_metadata,
        sentences,
        words,
        word_senses,
        relations,
        word_vectors,
        encoded_documents,
    )

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._next_document = bulk.next_id(connection, documents)
        self._next_sentence = bulk.next_id(connection, sentences)
        self._rows: dict[Table, list[bulk.Row]] = defaultdict(list)
        self._new: list[tuple[_Sizes, bulk.Row, str]] = []
        self._current = _Sizes(0)
        self._flushed = _Sizes(0)

    def start(
        self, corpus: Corpus, document: Document, identity: Identity, analyser: str, encoder: str
    ) -> None:
        self._encoder = encoder
        self._current = _Sizes(self._next_document)
        self._next_document += 1
        self._new.append(
            (self._current, (corpus.id, *identity[:-1], analyser), identity.fingerprint)
        )
        self._rows[document_metadata] += [(self._current.id, *pair) for pair in document.metadata]
        self._rows[encoded_documents] += [(self._current.id, encoder)] if encoder else []

    def add(self, block: Block, vectors: Iterable[WordVector]) -> None:
        """Append a block to the document last started."""
        document, rows = self._current, self._rows
        rows[word_vectors] += [
            (
                self._next_sentence + word.sentence,
                word.position,
                self._encoder,
                word.vector.tobytes(),
            )
            for word in vectors
        ]
        confidences = {
            (t.sentence - block.first_sentence, t.position): t.confidence for t in block.tags
        }
        for number, sentence in enumerate(block.sentences):
            id_, tokens = self._next_sentence, sentence.words
            start = tokens[0].start
            text = block.slice(start, tokens[-1].end)
            rows[sentences].append(
                (id_, document.id, document.sentences, document.blocks, start, text)
            )
            first = {part: i for i, word in enumerate(tokens) for part in word.parts}
            rows[words] += [
                (id_, i, w.start, w.end, w.text, w.lemma, w.tag, w.pos or None, first.get(i))
                for i, w in enumerate(tokens)
            ]
            tagged = [(i, word.senses) for i, word in enumerate(tokens) if word.senses]
            rows[word_senses] += [
                (id_, i, sense, confidences.get((number, i)))
                for i, senses in tagged
                for sense in senses
            ]
            rows[relations] += [
                (id_, r.modifier, r.head, r.role, r.functor, r.phrases) for r in sentence.relations
            ]
            self._next_sentence += 1
            document.sentences += 1
            document.words += len(tokens)
            document.tagged += len(tagged)
        document.blocks += 1

    def flush(self) -> None:
        earlier = self._flushed  # it may have grown since the last flush
        self._connection.execute(
            update(documents)
            .where(documents.c.id == earlier.id)
            .values(
                sentence_count=earlier.sentences,
                word_count=earlier.words,
                tagged_count=earlier.tagged,
            )
        )
        new = [(d.id, *row, d.sentences, d.words, d.tagged, last) for d, row, last in self._new]
        bulk.insert(self._connection, documents, new)
        for table in self._TABLES:
            bulk.insert(self._connection, table, self._rows.pop(table, []))
        self._new, self._flushed = [], self._current
