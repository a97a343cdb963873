"""Read stored text back: whole documents, sentences with a sense, and keywords in context."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, exists, func, select

from wsddb.document import Block, Document, Relation, Sentence, Word
from wsddb.storage import bulk
from wsddb.storage.documents import Place, StoredDocument
from wsddb.storage.migrate import statement
from wsddb.storage.tables import (
    corpora,
    documents,
    lemmas,
    relations,
    senses,
    sentences,
    word_senses,
    words,
)

SENTENCES_PER_READ = 2000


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
    for id_, position, sense, _confidence in rows_of(word_senses):
        found[id_].words[position].senses += (sense,)
    for id_, position, head, *rest in rows_of(relations):
        found[id_].relations.append(Relation(head, position, *rest))
    return found


_TRAINING = word_senses.join(sentences, sentences.c.id == word_senses.c.sentence_id)
_TRAINING = _TRAINING.join(documents).join(corpora, corpora.c.id == documents.c.corpus_id)


class TaggedSentence(NamedTuple):
    corpus: str
    document: str
    sentence_id: int
    position: int
    text: str
    start: int
    """The offset of `text` in its document."""


def occurrences(
    connection: Connection, sense: int, lemmas: Collection[str], limit: int
) -> list[TaggedSentence]:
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
    return [TaggedSentence(*row) for row in connection.execute(query.limit(limit))]


def training_sentences(
    connection: Connection, senses: Sequence[int], hidden_documents: Sequence[int]
) -> list[tuple[str, str]]:
    """The corpus and text of each training sentence that has one of these senses."""
    query = select(corpora.c.name, sentences.c.text).select_from(_TRAINING)
    query = query.where(~corpora.c.automatic, documents.c.id.not_in(hidden_documents)).distinct()
    chosen = (query.where(word_senses.c.sense_id.in_(some)) for some in bulk.chunks(senses))
    return [(corpus, text) for some in chosen for corpus, text in connection.execute(some)]


class StoredTag(NamedTuple):
    corpus: str
    sentence: str
    start: int
    """The word's offset in `sentence`."""
    lemma: str
    sense_key: str | None


def tags_at(connection: Connection, document: str, start: int) -> list[StoredTag]:
    """The word at this offset of each document of that name."""
    own = select(documents.c.id).where(documents.c.name == document)
    its = select(func.max(sentences.c.id)).where(
        sentences.c.document_id.in_(own), sentences.c.start_char <= start
    )
    ids = list(connection.scalars(its.group_by(sentences.c.document_id)))
    query = select(corpora.c.name, sentences.c.text, words.c.start_char - sentences.c.start_char)
    query = query.add_columns(words.c.lemma, senses.c.sense_key).select_from(
        words.join(sentences).join(documents).join(corpora).outerjoin(word_senses).outerjoin(senses)
    )
    rows = connection.execute(
        query.where(words.c.sentence_id.in_(ids), words.c.start_char == start)
    )
    return list(map(StoredTag._make, rows))


def saved_blocks_with(
    connection: Connection, names: Collection[str], wanted: Collection[str]
) -> Iterator[tuple[StoredDocument, set[int], int]]:
    """Each document of these saved corpora with these lemmas tagged: where, and how often."""
    its = select(senses.c.id).join(lemmas).where(lemmas.c.lemma.in_(wanted))
    query = select(*documents.c, sentences.c.block, func.count()).select_from(_TRAINING)
    query = query.where(
        word_senses.c.sense_id.in_(its), corpora.c.name.in_(names), corpora.c.automatic
    )
    query = query.group_by(*documents.c, sentences.c.block).order_by(documents.c.id)
    for document, group in groupby(connection.execute(query).all(), lambda row: row[:-2]):
        counts = dict(row[-2:] for row in group)
        yield StoredDocument(*document), set(counts), sum(counts.values())


def rows_of(connection: Connection, query: str, **parameters: Any) -> Sequence[Any]:
    """The answer to one of the queries in sql/."""
    return connection.execute(statement(query), parameters).all()


def is_functor(connection: Connection, word: str) -> bool:
    return bool(connection.scalar(select(exists().where(relations.c.functor == word))))


def lines(connection: Connection, places: Iterable[Place]) -> dict[Place, tuple[str, ...]]:
    """For each word: its corpus and document, and its sentence before it, in it and after it."""
    wanted = set(places)
    ids = sorted({sentence for sentence, _ in wanted})
    sources = select(
        sentences.c.id, corpora.c.name, documents.c.name, sentences.c.text, sentences.c.start_char
    ).select_from(sentences.join(documents).join(corpora))
    spans = select(*words.c["sentence_id", "position", "start_char", "end_char", "first_part"])
    found: dict[Place, tuple[str, ...]] = {}
    for some in bulk.chunks(ids):
        extents: dict[Place, tuple[int, int]] = {}
        tokens = spans.where(words.c.sentence_id.in_(some)).order_by(*words.primary_key)
        for id_, position, start, end, first_part in connection.execute(tokens).all():
            if (id_, position) in wanted:
                extents[id_, position] = start, end
            elif (id_, first_part) in extents:  # a multiword reaches to its last token
                extents[id_, first_part] = extents[id_, first_part][0], end
        rows = connection.execute(sources.where(sentences.c.id.in_(some)))
        by_id = {id_: source for id_, *source in rows}
        for place, (start, end) in extents.items():
            corpus, document, sentence, first = by_id[place[0]]
            start, end = start - first, end - first
            found[place] = corpus, document, sentence[:start], sentence[start:end], sentence[end:]
    return found
