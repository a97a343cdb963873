"""The stored uses of one lemma: their places, contexts, vectors and lines.

A common word has too many uses to join each with every table, so each query joins only what it
needs, and whole lines are read for one page at a time.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, and_, case, exists, false, func, or_, select

from wsddb.storage import bulk
from wsddb.storage.documents import Place
from wsddb.storage.lexicons import NO_SENSE
from wsddb.storage.store import cached, revision
from wsddb.storage.tables import (
    corpora,
    document_metadata,
    documents,
    irregular_forms,
    lemmas,
    senses,
    sentences,
    word_senses,
    word_vectors,
    words,
)

UNTAGGED = 0
"""In place of a sense's id: the uses that have no sense."""


class Scope(NamedTuple):
    """Which uses are meant. An empty field leaves none out."""

    lemma: str
    pos: str = ""
    corpora: tuple[int, ...] = ()
    sense: int | None = None


class Use(NamedTuple):
    corpus: str
    document: str
    document_id: int
    sentence: str
    sentence_start: int
    start: int
    end: int
    pos: str
    sense_key: str | None
    confidence: float | None


_PLACE = words.c.sentence_id, words.c.position
_parts = words.alias("parts")
# A multiword reaches to its last token.
_END = case(
    (words.c.first_part.is_(None), words.c.end_char),
    else_=select(func.max(_parts.c.end_char))
    .where(_parts.c.sentence_id == words.c.sentence_id, _parts.c.first_part == words.c.position)
    .scalar_subquery(),
)


def _of_word(table: Table) -> Any:
    return and_(table.c.sentence_id == words.c.sentence_id, table.c.position == words.c.position)


def _conditions(connection: Connection, scope: Scope) -> list[Any]:
    found = [words.c.lemma == scope.lemma, *_filters(connection, scope)]
    tag = word_senses.alias("tag")
    if scope.sense == UNTAGGED:
        is_sense = senses.c.id == tag.c.sense_id, senses.c.lexicon_id != NO_SENSE
        found.append(~exists().where(_of_word(tag), *is_sense))  # type: ignore[arg-type]
    elif scope.sense:
        found.append(exists().where(_of_word(tag), tag.c.sense_id == scope.sense))  # type: ignore[arg-type]
    return found


def _filters(connection: Connection, scope: Scope) -> list[Any]:
    # Either says that it is a content word, as the index of lemmas requires.
    is_its_pos = words.c.pos == scope.pos if scope.pos else words.c.pos.is_not(None)
    return [is_its_pos, *_in_corpora(connection, scope, words.c.sentence_id)]


def _in_corpora(connection: Connection, scope: Scope, sentence_id: Any) -> list[Any]:
    each = [_in_corpus(connection, corpus, sentence_id) for corpus in scope.corpora]
    return [or_(*each)] if each else []


def _in_corpus(connection: Connection, corpus: int, sentence_id: Any) -> Any:
    """Sentences are numbered in the order of their documents, so a range can stand for a join."""
    spans = cached(connection, _document_spans, revision(connection))
    first, last = spans.get(corpus, (0, 0))
    ids = select(sentences.c.id).where(sentences.c.document_id.between(first, last)).limit(1)
    order = sentences.c.document_id, sentences.c.position
    lowest = connection.scalar(ids.order_by(*order))
    if lowest is None:
        return false()
    highest = connection.scalar(ids.order_by(*(column.desc() for column in order)))
    in_range = sentence_id.between(lowest, highest)
    if not any(a < last and first < b for other, (a, b) in spans.items() if other != corpus):
        return in_range
    sentence, document = sentences.alias(), documents.alias()
    return in_range & exists().where(
        sentence.c.id == sentence_id,
        document.c.id == sentence.c.document_id,
        document.c.corpus_id == corpus,
    )


def _document_spans(connection: Connection) -> dict[int, tuple[int, int]]:
    query = select(documents.c.corpus_id, func.min(documents.c.id), func.max(documents.c.id))
    rows = connection.execute(query.group_by(documents.c.corpus_id))
    return {corpus: (first, last) for corpus, first, last in rows}


def _in_order(connection: Connection, scope: Scope, unsaved: bool = False) -> Any:
    """The query for the places of the uses, or of those with no saved tag, by the best index."""
    confidence = word_senses.c.confidence
    if scope.sense:
        place = word_senses.c.sentence_id, word_senses.c.position
        found = [word_senses.c.sense_id == scope.sense, *_in_corpora(connection, scope, place[0])]
        is_unsaved: Any = confidence.is_(None)
    else:
        place, found = _PLACE, _conditions(connection, scope)
        is_unsaved = ~exists().where(_of_word(word_senses), confidence.is_not(None))
    return select(*place).where(*found, *[is_unsaved] * unsaved).order_by(*place)


def _size(connection: Connection, query: Any) -> int:
    counting = select(func.count()).select_from(query.order_by(None).subquery())
    return connection.execute(counting).scalar_one()


def _page(connection: Connection, query: Any, limit: int | None, offset: int) -> list[Place]:
    return [(id_, place) for id_, place in connection.execute(query.limit(limit).offset(offset))]


def count(connection: Connection, scope: Scope) -> int:
    return _size(connection, _in_order(connection, scope))


def lemma_counts(connection: Connection, scope: Scope, names: Sequence[str]) -> dict[str, int]:
    """How often other lemmas occur in the scope's corpora and part of speech, if they do."""
    query = select(words.c.lemma, func.count()).where(*_filters(connection, scope))
    return dict(bulk.select_in(connection, query.group_by(words.c.lemma), words.c.lemma, names))


def places(
    connection: Connection, scope: Scope, limit: int | None = None, offset: int = 0
) -> list[Place]:
    """In the order of the text."""
    return _page(connection, _in_order(connection, scope), limit, offset)


def least_certain(
    connection: Connection, scope: Scope, limit: int | None, offset: int
) -> list[Place]:
    """Saved tags by rising confidence, read from the index of senses, and then the other uses."""
    own = select(senses.c.id).join(lemmas).where(lemmas.c.lemma == scope.lemma)
    if scope.pos:
        own = own.where(lemmas.c.pos == scope.pos)
    if scope.sense is not None:
        is_none = senses.c.lexicon_id == NO_SENSE
        own = own.where(is_none if scope.sense == UNTAGGED else senses.c.id == scope.sense)
    sentence, position, confidence = word_senses.c["sentence_id", "position", "confidence"]
    saved = select(sentence, position).where(
        word_senses.c.sense_id.in_(connection.scalars(own).all()),
        confidence.is_not(None),
        *_in_corpora(connection, scope, sentence),
    )
    found = _page(connection, saved.order_by(confidence, sentence, position), limit, offset)
    if len(found) == limit:
        return found
    room = None if limit is None else limit - len(found)
    others = _in_order(connection, scope, unsaved=True)
    return found + _page(connection, others, room, max(offset - _size(connection, saved), 0))


def contexts(connection: Connection, scope: Scope, side: str) -> Sequence[Any]:
    """Each use's place, and its sentence to the left or to the right of it."""
    text, first = sentences.c["text", "start_char"]
    context = (
        func.substr(text, 1, (words.c.start_char - first).cast(words.c.position.type))
        if side == "left"
        else func.substr(text, (_END - first + 1).cast(words.c.position.type))
    )
    query = select(*_PLACE, context).join_from(words, sentences)
    return connection.execute(query.where(*_conditions(connection, scope))).all()


def vectors(connection: Connection, scope: Scope, encoder: str) -> Sequence[Any]:
    """Each use's place and its vector, or None if none is stored, in the order of the text."""
    is_its = _of_word(word_vectors) & (word_vectors.c.encoder == encoder)
    query = select(*_PLACE, word_vectors.c.vector).outerjoin_from(words, word_vectors, is_its)
    return connection.execute(query.where(*_conditions(connection, scope)).order_by(*_PLACE)).all()


def at(connection: Connection, scope: Scope, wanted: Collection[Place]) -> dict[Place, Use]:
    """Of a gold word's several senses, it gives the scope's, or else the first."""
    key = case((senses.c.lexicon_id == NO_SENSE, "none"), else_=senses.c.sense_key)
    query = (
        select(*_PLACE, corpora.c.name, documents.c.name, documents.c.id, sentences.c.text)
        .add_columns(sentences.c.start_char, words.c.start_char, _END, words.c.pos)
        .add_columns(key, word_senses.c.confidence)
        .select_from(words.join(sentences).join(documents).join(corpora))
        .outerjoin(word_senses, _of_word(word_senses))
        .outerjoin(senses, senses.c.id == word_senses.c.sense_id)
        # An expression keeps the planner from the index of lemmas, which holds far more rows.
        .where(words.c.lemma.concat("") == scope.lemma, words.c.pos.is_not(None))
        .order_by(word_senses.c.sense_id == (scope.sense or 0), senses.c.number.desc())
    )
    rows = bulk.select_in(connection, query, words.c.sentence_id, _sentence_ids(wanted))
    return {(sentence, position): Use(*rest) for sentence, position, *rest in rows}


def metadata(connection: Connection, ids: Collection[int]) -> dict[int, dict[str, str]]:
    found: dict[int, dict[str, str]] = defaultdict(dict)
    table = document_metadata
    for document, field, value in sorted(
        bulk.select_in(connection, select(table), table.c.document_id, sorted(ids))
    ):
        found[document][field] = value
    return found


def content_words(connection: Connection, around: Collection[Place]) -> dict[int, list[Any]]:
    """By sentence, the position, lemma and part of speech of each of its content words."""
    found = defaultdict(list)
    query = select(*_PLACE, words.c.lemma, words.c.pos)
    for sentence, position, lemma, pos in bulk.select_in(
        connection, query, words.c.sentence_id, _sentence_ids(around)
    ):
        if pos:
            found[sentence].append((position, lemma, pos))
    return found


def _sentence_ids(some: Collection[Place]) -> list[int]:
    return sorted({sentence for sentence, _ in some})


def irregular_bases(connection: Connection, forms: Sequence[str]) -> Sequence[Any]:
    """Rows of a form, its part of speech and its lemma."""
    return bulk.select_in(connection, select(irregular_forms), irregular_forms.c.form, forms)


def senses_of(connection: Connection, names: Sequence[str]) -> Sequence[Any]:
    """The id, lemma, part of speech and capital of each sense of these lemmas."""
    query = select(senses.c.id, lemmas.c.lemma, lemmas.c.pos, senses.c.capitalised)
    query = query.join(lemmas).where(senses.c.lexicon_id != NO_SENSE).order_by(senses.c.id)
    return bulk.select_in(connection, query, lemmas.c.lemma, names)
