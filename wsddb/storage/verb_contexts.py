"""What the stored documents and WordNet say of a verb."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, exists, select

from wsddb.storage import bulk
from wsddb.storage.documents import Place, StoredDocument
from wsddb.storage.lexicons import WORDNET
from wsddb.storage.tables import (
    corpora,
    documents,
    lemmas,
    repeated_documents,
    senses,
    sentences,
    synset_examples,
    synset_links,
    synsets,
    words,
)

IN_WORDNET = senses.c.lexicon_id == WORDNET
"""Verb clusters stay as they are when another lexicon comes or goes."""


class VerbEntry(NamedTuple):
    """One of a verb's senses in WordNet."""

    verb: str
    sense_id: int
    number: int
    synset: int
    class_id: int
    definition: str


def _is_saved(names: Sequence[str]) -> Any:
    """In one of these corpora of saved tags, and not ingested as well."""
    other, its_corpus = documents.alias(), corpora.alias()
    is_ingested = exists().where(
        other.c.digest == documents.c.digest,
        its_corpus.c.id == other.c.corpus_id,
        ~its_corpus.c.automatic,
    )
    return corpora.c.automatic & corpora.c.name.in_(names) & ~is_ingested


def _is_read(saved: Sequence[str]) -> Any:
    return ~corpora.c.automatic | _is_saved(saved) if saved else ~corpora.c.automatic


def saved_documents(connection: Connection, names: Sequence[str]) -> list[StoredDocument]:
    rows = connection.execute(select(documents).join(corpora).where(_is_saved(names)))
    return list(map(StoredDocument._make, rows))


def corpus_digest(connection: Connection, saved: Sequence[str] = ()) -> str:
    """A hash that changes whenever the counted text does, or that of these saved corpora."""
    query = select(bulk.joined(documents.c.digest)).join(corpora).where(_is_read(saved))
    digests = (connection.scalar(query) or "").split(bulk.SEPARATOR)
    return hashlib.sha256("".join(sorted(digests)).encode()).hexdigest()


def places(connection: Connection, verb: str, most: int, saved: Sequence[str] = ()) -> list[Place]:
    """Where a verb stands in the counted text, and in these saved corpora.

    The sample, and its order, do not depend on the order in which documents were ingested.
    """
    query = (
        select(words.c.sentence_id, words.c.position)
        .select_from(words.join(sentences).join(documents).join(corpora))
        .where(words.c.lemma == verb, words.c.pos == "v", _is_read(saved))
        .where(documents.c.id.not_in(select(repeated_documents)))
        .order_by(documents.c.digest, sentences.c.position, words.c.position)
    )
    found = connection.execute(query).all()
    if len(found) > most:
        found = [found[i * len(found) // most] for i in range(most)]
    return [(sentence, position) for sentence, position in found]


def sentence_texts(connection: Connection, ids: Sequence[int]) -> dict[int, str]:
    query = select(sentences.c.id, sentences.c.text)
    return {
        id_: text
        for some in bulk.chunks(ids)
        for id_, text in connection.execute(query.where(sentences.c.id.in_(some))).all()
    }


def first_synsets(connection: Connection, nouns: Sequence[str]) -> dict[str, int]:
    """The synset of each noun's commonest sense that is not a name."""
    query = (
        select(lemmas.c.lemma, senses.c.synset_id)
        .select_from(lemmas.join(senses))
        .where(lemmas.c.pos == "n", ~senses.c.capitalised, IN_WORDNET)
        .order_by(senses.c.number.desc())
    )
    return {
        noun: synset
        for some in bulk.chunks(nouns)
        for noun, synset in connection.execute(query.where(lemmas.c.lemma.in_(some))).all()
    }


def verb_entries(
    connection: Connection, *, verbs: Sequence[str] = (), in_synsets: Sequence[int] = ()
) -> list[VerbEntry]:
    """The senses of these verbs, or else the verbs of these synsets."""
    query = (
        select(lemmas.c.lemma, senses.c.id, senses.c.number)
        .add_columns(synsets.c.id, synsets.c.class_id, synsets.c.definition)
        .select_from(senses.join(lemmas).join(synsets))
        .where(lemmas.c.pos == "v", IN_WORDNET)
        .where(lemmas.c.lemma.in_(verbs) if verbs else senses.c.synset_id.in_(in_synsets))
        .order_by(senses.c.id)
    )
    return [VerbEntry(*row) for row in connection.execute(query).all()]


def linked_synsets(
    connection: Connection, ids: Sequence[int], kinds: Sequence[str]
) -> dict[int, set[int]]:
    """The synsets one link away from each of these, in either direction."""
    found: dict[int, set[int]] = {id_: set() for id_ in ids}
    ends = synset_links.c.source_id, synset_links.c.target_id
    for here, there in (ends, ends[::-1]):
        query = select(here, there).where(synset_links.c.kind.in_(kinds), here.in_(ids))
        for id_, other in connection.execute(query).all():
            found[id_].add(other)
    return found


def examples(connection: Connection, ids: Sequence[int]) -> dict[int, str]:
    """Each synset's example sentences, joined."""
    query = select(synset_examples.c.synset_id, bulk.joined(synset_examples.c.text))
    query = query.where(synset_examples.c.synset_id.in_(ids))
    return dict(connection.execute(query.group_by(synset_examples.c.synset_id)).all())
