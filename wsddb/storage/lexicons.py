"""The tables of lexicons, and of their lemmas, senses, synsets and examples."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection, Integer, case, cast, delete, exists, func, or_, select, update

from wsddb.storage import bulk, tables
from wsddb.storage.tables import (
    classes,
    example_features,
    example_vectors,
    examples,
    lemmas,
    lexicon_keys,
    lexicons,
    senses,
    synset_examples,
    synset_links,
    synset_profiles,
    synsets,
)

WORDNET_NAME = "wordnet-3.0"
NO_SENSE, WORDNET = 0, 1
"""Ids of lexicons. The first has no row, and holds each word's uses that are no sense at all."""

PROFILE_VECTOR_SIZE = 256
"""A profile's vector is this many signed bytes."""
PROFILE_TERM = np.dtype([("term", "<i4"), ("weight", "<f2")])


class Sense(NamedTuple):
    key: str
    lemma: str
    pos: str
    synset: str
    offset: int | None
    """In WordNet 3.0's files, if the synset is there."""
    definition: str
    lexicon: str
    group: str
    supersense: str
    synonyms: tuple[str, ...]
    ili: str | None
    kind_of: str | None
    """For a synset that WordNet 3.0 lacks, one of WordNet's above it."""


class Lexicon(NamedTuple):
    lexicon: str
    senses: int
    """How many it brought."""
    matched: int
    """How many more it has that were there already."""
    examples: int


# Reading whole columns


def version(connection: Connection) -> tuple[str, ...]:
    """Changes whenever a lexicon does."""
    return tuple(connection.scalars(select(lexicons.c.digest).order_by(lexicons.c.id)))


def is_loaded(connection: Connection) -> bool:
    return connection.scalar(select(senses.c.id).limit(1)) is not None


def lemma_columns(connection: Connection, pos: str) -> list[list[Any]]:
    """The lemmas' ids, names, frequencies and whether they can be names."""
    columns = (lemmas.c.id, lemmas.c.lemma, lemmas.c.frequency, cast(lemmas.c.can_be_name, Integer))
    query = select(*map(bulk.joined, columns)).where(lemmas.c.pos == pos)
    ids, names, frequencies, can_be_name = list(connection.execute(query).one())
    ids, *facts = (bulk.split_integers(x).tolist() for x in (ids, frequencies, can_be_name))
    return [ids, names.split(bulk.SEPARATOR) if names else [], *facts]


def terms(connection: Connection) -> list[np.ndarray]:
    return bulk.integer_columns(connection, [lemmas.c.id, lemmas.c.term])


def irregular_forms(connection: Connection) -> list[tuple[str, str, str]]:
    """(form, part of speech, lemma) rows."""
    table = tables.irregular_forms
    return [tuple(row) for row in connection.execute(select(table).order_by(*table.c))]


def sense_columns(connection: Connection) -> list[np.ndarray]:
    """Every sense's id, lemma, synset and number."""
    return bulk.integer_columns(connection, list(senses.c["id", "lemma_id", "synset_id", "number"]))


def rarer_sense_columns(connection: Connection) -> list[np.ndarray]:
    """Of the senses that have any of these: the id, capital, use as a name, lexicon, group, and
    share in hundredths of a percent (or -1)."""
    c = senses.c
    columns = [c.id, c.capitalised, c.can_be_name, c.lexicon_id, func.coalesce(c.group_id, c.id)]
    has_any = c.capitalised | c.can_be_name | c.share.is_not(None)
    share = func.round(func.coalesce(c.share * 100, -1))
    return bulk.integer_columns(connection, [*columns, share], has_any)


def synset_columns(connection: Connection) -> list[np.ndarray]:
    """Every synset's id, lexname, offset (or 0), and part of speech as an index into "nvar"."""
    pos = case({"n": 0, "v": 1, "a": 2}, value=synsets.c.pos, else_=3)
    return bulk.integer_columns(connection, [*synsets.c["id", "class_id", "file_offset"], pos])


def offensive_synsets(connection: Connection) -> np.ndarray:
    return bulk.integer_columns(connection, [synsets.c.id], synsets.c.offensive)[0]


def links(connection: Connection, *kinds: str) -> list[np.ndarray]:
    """The sources and the targets of the links of these kinds."""
    columns = (synset_links.c.source_id, synset_links.c.target_id)
    return bulk.integer_columns(connection, columns, synset_links.c.kind.in_(kinds))


def matched_senses(connection: Connection, lexicon: int) -> np.ndarray:
    is_its = lexicon_keys.c.lexicon_id == lexicon
    return bulk.integer_columns(connection, [lexicon_keys.c.sense_id], is_its)[0]


def every(connection: Connection, table: str, *names: str) -> Sequence[Any]:
    return connection.execute(select(*tables.metadata.tables[table].c[names])).all()


# Reading by id or name


def profiles(connection: Connection, synset_ids: Sequence[int]) -> list[Any]:
    return bulk.select_in(
        connection, select(synset_profiles), synset_profiles.c.synset_id, synset_ids
    )


def describe(connection: Connection, sense_ids: Sequence[int]) -> dict[int, Sense]:
    group = senses.alias()
    query: Any = select(
        *(senses.c.id, senses.c.synset_id, senses.c.sense_key, lemmas.c.lemma, lemmas.c.pos),
        *(synsets.c.name, func.nullif(synsets.c.file_offset, 0), synsets.c.definition),
        *(lexicons.c.name, func.coalesce(group.c.sense_key, senses.c.sense_key), classes.c.name),
        synsets.c.ili,
    ).select_from(
        senses.join(lemmas)
        .join(synsets)
        .join(classes)
        .outerjoin(lexicons, lexicons.c.id == senses.c.lexicon_id)
        .outerjoin(group, group.c.id == senses.c.group_id)
    )
    rows = bulk.select_in(connection, query, senses.c.id, sense_ids)
    members = defaultdict(list)
    query = select(senses.c.synset_id, lemmas.c.lemma).join(lemmas)
    shared = sorted({row[1] for row in rows if row[8]})
    for synset, lemma in sorted(bulk.select_in(connection, query, senses.c.synset_id, shared)):
        members[synset].append(lemma)
    query = select(synset_links.c.source_id, synsets.c.name).where(synsets.c.file_offset > 0)
    query = query.join_from(synset_links, synsets, synsets.c.id == synset_links.c.target_id)
    added = [row[1] for row in rows if not row[6]]
    kinds = dict(sorted(bulk.select_in(connection, query, synset_links.c.source_id, added)))
    return {
        id_: Sense._make(
            [*row, tuple(m for m in members[synset] if m != row[1]), ili, kinds.get(synset)]
        )
        for id_, synset, *row, ili in rows
    }


def keys_in(connection: Connection, lexicon: int, sense_ids: Sequence[int]) -> list[Any]:
    """Of these senses, each that a wordnet has: its id, and that one's key and synset."""
    query = select(*lexicon_keys.c["sense_id", "sense_key", "synset"]).where(
        lexicon_keys.c.lexicon_id == lexicon
    )
    return bulk.select_in(connection, query, lexicon_keys.c.sense_id, sense_ids)


def sense_ids(connection: Connection, keys: Sequence[str]) -> dict[str, int]:
    """By their own keys, or by another wordnet's."""
    found = dict(
        bulk.select_in(
            connection, select(senses.c.sense_key, senses.c.id), senses.c.sense_key, keys
        )
    )
    query, others = (
        select(lexicon_keys.c.sense_key, lexicon_keys.c.sense_id),
        [k for k in keys if k not in found],
    )
    return found | dict(bulk.select_in(connection, query, lexicon_keys.c.sense_key, others))


def keys_with(connection: Connection, text: str) -> list[str]:
    """The sense keys that hold this text."""
    holds_it = senses.c.sense_key.contains(text, autoescape=True)
    return list(connection.scalars(select(senses.c.sense_key).where(holds_it)))


def synset_ids(connection: Connection, names: Sequence[str]) -> dict[str, int]:
    return dict(
        bulk.select_in(connection, select(synsets.c.name, synsets.c.id), synsets.c.name, names)
    )


def terms_of(connection: Connection, spellings: Sequence[str]) -> dict[str, int]:
    return dict(
        bulk.select_in(connection, select(lemmas.c.lemma, lemmas.c.term), lemmas.c.lemma, spellings)
    )


def examples_of(connection: Connection, sense_ids: Sequence[int]) -> dict[int, list[str]]:
    """Each has its word in square brackets."""
    return _texts(bulk.select_in(connection, select(examples), examples.c.sense_id, sense_ids))


def wordnet_examples(connection: Connection, sense_ids: Sequence[int]) -> dict[int, list[str]]:
    """Those of each sense's synset, which may show a synonym."""
    query = select(senses.c.id, *synset_examples.c["position", "text"])
    query = query.join(synset_examples, synset_examples.c.synset_id == senses.c.synset_id)
    return _texts(bulk.select_in(connection, query, senses.c.id, sense_ids))


def _texts(rows: Iterable[Any]) -> dict[int, list[str]]:
    found = defaultdict(list)
    for sense, _position, text in sorted(rows):
        found[sense].append(text)
    return found


def features_of(connection: Connection, sense_ids: Sequence[int]) -> list[Any]:
    """For each sense with examples: its id, their number, and their features as one string."""
    return bulk.select_in(
        connection, select(example_features), example_features.c.sense_id, sense_ids
    )


def vectors_of(connection: Connection, encoder: str, sense_ids: Sequence[int]) -> dict[int, bytes]:
    query = select(*example_vectors.c["sense_id", "vector"]).where(
        example_vectors.c.encoder == encoder
    )
    return dict(bulk.select_in(connection, query, example_vectors.c.sense_id, sense_ids))


def sizes(connection: Connection) -> list[Lexicon]:
    def by_lexicon(source: Any, column: Any, *conditions: Any) -> dict[int, int]:
        query = select(column, func.count()).select_from(source).where(*conditions).group_by(column)
        return defaultdict(int, connection.execute(query).all())

    is_others = lexicon_keys.c.lexicon_id != senses.c.lexicon_id
    counts = [
        by_lexicon(senses, senses.c.lexicon_id),
        by_lexicon(lexicon_keys.join(senses), lexicon_keys.c.lexicon_id, is_others),
        by_lexicon(examples.join(senses), senses.c.lexicon_id),
    ]
    rows = sorted(every(connection, "lexicons", "id", "name"))
    return [Lexicon(name, *(some[id_] for some in counts)) for id_, name in rows]


def dependants(connection: Connection, lexicon: int) -> list[str]:
    """The other lexicons that have matched its senses."""
    its = select(senses.c.id).where(senses.c.lexicon_id == lexicon)
    matched = select(lexicon_keys.c.lexicon_id).where(lexicon_keys.c.sense_id.in_(its))
    query = select(lexicons.c.name).where(lexicons.c.id.in_(matched), lexicons.c.id != lexicon)
    return list(connection.scalars(query))


# Writing


def next_ids(connection: Connection) -> dict[str, int]:
    found = {
        table.name: bulk.next_id(connection, table) for table in (lexicons, lemmas, synsets, senses)
    }
    return found | {"terms": (connection.scalar(select(func.max(lemmas.c.term))) or 0) + 1}


def save(connection: Connection, rows_by_table: Mapping[str, Iterable[bulk.Row]]) -> None:
    for name, rows in rows_by_table.items():
        bulk.insert(connection, tables.metadata.tables[name], rows)


def change(
    connection: Connection, table: str, names: Sequence[str], rows: Iterable[bulk.Row]
) -> None:
    bulk.update(connection, tables.metadata.tables[table], names, rows)


def delete_examples(connection: Connection, lexicon_ids: Sequence[int]) -> None:
    theirs = select(senses.c.id).where(senses.c.lexicon_id.in_(lexicon_ids))
    for table in (examples, example_features, example_vectors):
        connection.execute(delete(table).where(table.c.sense_id.in_(theirs)))


def delete_lexicon(connection: Connection, lexicon: int) -> None:
    """With the lemmas and synsets that only it had. No stored tag may use its senses."""
    its = select(senses.c.id).where(senses.c.lexicon_id == lexicon)
    connection.execute(update(senses).where(senses.c.group_id.in_(its)).values(group_id=None))
    connection.execute(delete(senses).where(senses.c.lexicon_id == lexicon))
    connection.execute(delete(lexicons).where(lexicons.c.id == lexicon))
    # A word's uses that are no sense go with its last sense.
    real = senses.alias()
    has_sense = exists().where(real.c.lemma_id == senses.c.lemma_id, real.c.lexicon_id != NO_SENSE)
    is_used = exists().where(tables.word_senses.c.sense_id == senses.c.id)
    connection.execute(delete(senses).where(senses.c.lexicon_id == NO_SENSE, ~has_sense, ~is_used))
    is_empty = (synsets.c.file_offset == 0) & ~exists().where(senses.c.synset_id == synsets.c.id)
    for some in bulk.chunks(list(connection.scalars(select(synsets.c.id).where(is_empty)))):
        ends = (end.in_(some) for end in synset_links.c["source_id", "target_id"])
        connection.execute(delete(synset_links).where(or_(*ends)))
        connection.execute(delete(synset_profiles).where(synset_profiles.c.synset_id.in_(some)))
        connection.execute(delete(synsets).where(synsets.c.id.in_(some)))
    connection.execute(delete(lemmas).where(~exists().where(senses.c.lemma_id == lemmas.c.id)))
    mark_names(connection)


def mark_names(connection: Connection) -> None:
    """A lemma can be a name if one of its senses can."""
    can_be = exists().where(senses.c.lemma_id == lemmas.c.id, senses.c.can_be_name)
    connection.execute(
        update(lemmas).where(lemmas.c.can_be_name != can_be).values(can_be_name=can_be)
    )
