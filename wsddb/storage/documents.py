"""Corpora and their analysed documents."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, bindparam, delete, func, select, union, update

from wsddb.document import Block, Document, Relation, Sentence, Word
from wsddb.storage import bulk, vectors
from wsddb.storage.tables import (
    corpora,
    document_metadata,
    documents,
    relations,
    sentences,
    word_senses,
    words,
)

SENTENCES_PER_READ = 2000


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


def find_corpus(connection: Connection, name: str) -> Corpus | None:
    row = connection.execute(select(corpora).where(corpora.c.name == name)).first()
    return Corpus(*row) if row else None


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


def in_corpus(connection: Connection, corpus: Corpus) -> list[StoredDocument]:
    return _documents(connection, documents.c.corpus_id == corpus.id)


def namesakes(
    connection: Connection, corpus: Corpus, origin: str, path: str, id_in_file: str | None = None
) -> list[StoredDocument]:
    """The corpus's documents from this file, or from one with the same path."""
    rows = connection.execute(
        _namesakes_query(id_in_file is not None),
        {"corpus": corpus.id, "origin": origin, "path": path, "id_in_file": id_in_file},
    )
    return [StoredDocument(*row) for row in rows]


@cache
def _namesakes_query(by_id: bool) -> Any:
    # Two halves, each on an index of its own, whatever the planner knows of the table.
    query = select(documents).where(documents.c.corpus_id == bindparam("corpus"))
    if by_id:
        query = query.where(documents.c.id_in_file == bindparam("id_in_file"))
    return union(
        *(query.where(documents.c[name] == bindparam(name)) for name in ("origin", "path"))
    )


def move(connection: Connection, stored: StoredDocument, origin: str) -> None:
    connection.execute(update(documents).where(documents.c.id == stored.id).values(origin=origin))


def training_documents(connection: Connection) -> list[StoredDocument]:
    """The documents whose sense tags are learned from."""
    return _documents(connection, documents.c.tagged_count > 0, ~corpora.c.automatic)


def _documents(connection: Connection, *conditions: Any) -> list[StoredDocument]:
    query = select(documents).join(corpora).where(*conditions).order_by(documents.c.id)
    return [StoredDocument(*row) for row in connection.execute(query)]


def delete_documents(connection: Connection, ids: Sequence[int]) -> None:
    vectors.take_out(connection, ids)
    for some in bulk.chunks(ids):
        connection.execute(delete(documents).where(documents.c.id.in_(some)))


@dataclass
class _Growing:
    """A document whose blocks are still arriving."""

    id: int
    blocks: int = 0
    sentences: int = 0
    words: int = 0
    tagged: int = 0


class DocumentWriter:
    """Turns documents into rows, which reach the database at each `flush`."""

    _TABLES = (document_metadata, sentences, words, word_senses, relations)

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._next_document = bulk.next_id(connection, documents)
        self._next_sentence = bulk.next_id(connection, sentences)
        self._rows: dict[Table, list[bulk.Row]] = defaultdict(list)
        self._new: list[tuple[_Growing, bulk.Row]] = []
        self._current = _Growing(0)
        self._flushed = _Growing(0)

    def start(self, corpus: Corpus, document: Document, identity: Identity, analyser: str) -> None:
        self._current = _Growing(self._next_document)
        self._next_document += 1
        self._new.append((self._current, (corpus.id, *identity, analyser)))
        self._rows[document_metadata] += [(self._current.id, *pair) for pair in document.metadata]

    def add(self, block: Block) -> None:
        """Append a block to the document last started."""
        document, rows = self._current, self._rows
        for sentence in block.sentences:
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
            rows[word_senses] += [(id_, i, sense) for i, senses in tagged for sense in senses]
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
        new = [(d.id, *identity, d.sentences, d.words, d.tagged) for d, identity in self._new]
        bulk.insert(self._connection, documents, new)
        for table in self._TABLES:
            bulk.insert(self._connection, table, self._rows.pop(table, []))
        self._new, self._flushed = [], self._current


def load_blocks(connection: Connection, stored: StoredDocument) -> Iterator[Block]:
    """A stored document's blocks, as analysis left them. Spaces stand between the sentences."""
    document = Document(stored.name, stored.path)
    for _, group in groupby(_load_sentences(connection, stored), key=lambda pair: pair[0].block):
        pairs = list(group)
        start, text = pairs[0][0].start_char, ""
        for row, _sentence in pairs:
            text = text.ljust(row.start_char - start) + row.text
        yield Block(document, start, text, [sentence for _row, sentence in pairs])


def _load_sentences(
    connection: Connection, stored: StoredDocument
) -> Iterator[tuple[Any, Sentence]]:
    for first in range(0, stored.sentence_count, SENTENCES_PER_READ):
        wanted = sentences.c.position.between(first, first + SENTENCES_PER_READ - 1)
        query = select(sentences).where(sentences.c.document_id == stored.id, wanted)
        rows = connection.execute(query.order_by(sentences.c.position)).all()
        by_id = sentences_by_id(connection, [row.id for row in rows])
        yield from ((row, by_id[row.id]) for row in rows)


def sentences_by_id(connection: Connection, ids: Sequence[int]) -> dict[int, Sentence]:
    """Stored sentences with their words, senses and relations."""

    def rows_of(table: Table) -> Iterator[Any]:
        for some in bulk.chunks(ids):
            query = select(table).where(table.c.sentence_id.in_(some))
            yield from connection.execute(query.order_by(*table.primary_key)).all()

    found = {id_: Sentence([]) for id_ in ids}
    for id_, position, start, end, text, lemma, tag, pos, first_part in rows_of(words):
        tokens = found[id_].words
        tokens.append(Word(text, start, end, lemma, tag, pos=pos or ""))
        if first_part is not None:
            tokens[first_part].parts += (position,)
    for id_, position, sense in rows_of(word_senses):
        found[id_].words[position].senses += (sense,)
    for id_, position, head, *rest in rows_of(relations):
        found[id_].relations.append(Relation(head, position, *rest))
    return found
