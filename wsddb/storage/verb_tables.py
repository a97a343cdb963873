"""The tables for untagged text and verb clusters. Only migrations create them."""

from __future__ import annotations

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    SmallInteger,
    Table,
    text,
)

from wsddb.storage.tables import Id, Name, clustered, counts, key, metadata, required

SMALL_COUNT = 1024
"""`logarithms` always holds the counts up to this, and larger ones while they are in use."""

IS_LARGE = text(f"count > {SMALL_COUNT}")


def _index_large_counts(table: Table) -> Table:
    Index(None, table.c.count, sqlite_where=IS_LARGE, postgresql_where=IS_LARGE)
    return table


total_counts = counts("total_counts", key("unit", Name))

lemma_counts = _index_large_counts(counts("lemma_counts", key("pos", Name), key("lemma", Name)))

cooccurrence_counts = _index_large_counts(
    counts("cooccurrence_counts", key("verb", Name), key("noun", Name), Index(None, "noun"))
)

# Some builds of SQLite have no log2, and two libraries may round it differently.
logarithms = Table("logarithms", metadata, key("count", Id), required("log2", Double))

# Documents whose text another document also holds, and which are therefore not counted.
repeated_documents = Table(
    "repeated_documents",
    metadata,
    key("document_id", Id, ForeignKey("documents.id", ondelete="CASCADE")),
)

verb_sets = Table(
    "verb_sets",
    metadata,
    key("verb", Name),
    required("cues", Name),
    required("learn_weights", Boolean),
    Column("min_count", BigInteger),
    required("outcome", Name),
    required("alpha", Double),
    required("beta", Double),
    required("corpus_digest", Name),
)

verb_senses = clustered(
    "verb_senses",
    key("verb", Name, ForeignKey("verb_sets.verb", ondelete="CASCADE")),
    key("number", SmallInteger),
    required("cue", Name),
    required("deviation", Double),
    Column("sense_id", Integer, ForeignKey("senses.id")),
)

verb_sense_nouns = clustered(
    "verb_sense_nouns",
    key("verb", Name),
    key("number", SmallInteger),
    key("noun", Name),
    required("weight", Double),
    required("cue_weight", Double),
    ForeignKeyConstraint(
        ["verb", "number"], ["verb_senses.verb", "verb_senses.number"], ondelete="CASCADE"
    ),
)
