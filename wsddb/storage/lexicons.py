"""The tables of lemmas, senses and synsets."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection, Integer, cast, select

from wsddb.storage import bulk, tables
from wsddb.storage.tables import lemmas, senses, synset_links, synsets

PROFILE_VECTOR_SIZE = 256
"""A profile's vector is this many signed bytes."""
PROFILE_TERM = np.dtype([("term", "<i4"), ("weight", "<f2")])


class Sense(NamedTuple):
    key: str
    lemma: str
    pos: str
    synset: str
    offset: int
    definition: str


def is_loaded(connection: Connection) -> bool:
    return connection.scalar(select(senses.c.id).limit(1)) is not None


def save(connection: Connection, rows_by_table: Mapping[str, Iterable[bulk.Row]]) -> None:
    for name, rows in rows_by_table.items():
        bulk.insert(connection, tables.metadata.tables[name], rows)


def lemma_columns(connection: Connection, pos: str) -> list[list[Any]]:
    """The lemmas' ids, names, frequencies and whether they can be names."""
    columns = (lemmas.c.id, lemmas.c.lemma, lemmas.c.frequency, cast(lemmas.c.can_be_name, Integer))
    query = select(*map(bulk.joined, columns)).where(lemmas.c.pos == pos)
    ids, names, frequencies, can_be_name = list(connection.execute(query).one())
    ids, *facts = (bulk.split_integers(x).tolist() for x in (ids, frequencies, can_be_name))
    return [ids, names.split(bulk.SEPARATOR) if names else [], *facts]


def irregular_forms(connection: Connection) -> list[tuple[str, str, str]]:
    """(form, part of speech, lemma) rows."""
    table = tables.irregular_forms
    return [tuple(row) for row in connection.execute(select(table).order_by(*table.c))]


def sense_columns(connection: Connection) -> list[np.ndarray]:
    names = ("id", "lemma_id", "synset_id", "capitalised", "can_be_name")
    return bulk.integer_columns(connection, [senses.c[name] for name in names])


def synset_columns(connection: Connection) -> list[np.ndarray]:
    """Every synset's id, lexicographer class and offset."""
    columns = (synsets.c.id, synsets.c.class_id, synsets.c.file_offset)
    return bulk.integer_columns(connection, columns)


def links(connection: Connection, *kinds: str) -> list[np.ndarray]:
    """The sources and the targets of the links of these kinds."""
    columns = (synset_links.c.source_id, synset_links.c.target_id)
    return bulk.integer_columns(connection, columns, synset_links.c.kind.in_(kinds))


def profiles(connection: Connection, synset_ids: Sequence[int]) -> list[Any]:
    table = tables.synset_profiles
    queries = (select(table).where(table.c.synset_id.in_(ids)) for ids in bulk.chunks(synset_ids))
    return [row for query in queries for row in connection.execute(query).all()]


def describe(connection: Connection, sense_ids: Sequence[int]) -> dict[int, Sense]:
    query = select(
        senses.c.id,
        senses.c.sense_key,
        lemmas.c.lemma,
        lemmas.c.pos,
        synsets.c.name,
        synsets.c.file_offset,
        synsets.c.definition,
    ).select_from(senses.join(lemmas).join(synsets))
    return {
        row[0]: Sense(*row[1:])
        for ids in bulk.chunks(sense_ids)
        for row in connection.execute(query.where(senses.c.id.in_(ids))).all()
    }


def sense_ids(connection: Connection, keys: Sequence[str]) -> dict[str, int]:
    query = select(senses.c.sense_key, senses.c.id)
    return {
        key: id_
        for some in bulk.chunks(keys)
        for key, id_ in connection.execute(query.where(senses.c.sense_key.in_(some))).all()
    }
