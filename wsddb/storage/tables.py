"""The tables as they stand after the last migration. Only migrations create them."""

from __future__ import annotations

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    false,
    text,
)

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        "pk": "pk_%(table_name)s",
    }
)

# SQLite's integers are all 64 bits wide, and only one spelled INTEGER can be a row's own id.
Id = BigInteger().with_variant(Integer, "sqlite")
# Compared byte by byte on both databases, so that they sort alike.
Name = Text().with_variant(Text(collation="C"), "postgresql")


def key(name: str, kind: Any, *more: Any) -> Column[Any]:
    return Column(name, kind, *more, primary_key=True, autoincrement=False)


def required(name: str, kind: Any, *more: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, *more, nullable=False, **options)


def clustered(name: str, *columns: Any) -> Table:
    """A table that is read in the order of its key."""
    return Table(name, metadata, *columns, sqlite_with_rowid=False)


def counts(name: str, *columns: Any) -> Table:
    """A sum over documents. A row leaves when its count returns to zero."""
    positive = CheckConstraint("count > 0", name="positive")
    return clustered(name, *columns, required("count", BigInteger), positive)


state = Table(
    "state",
    metadata,
    key("id", Integer),
    required("revision", BigInteger),
    required("ready", Boolean),
    CheckConstraint("id = 1", name="one_row"),
)

# Lexicons

lexicons = Table(
    "lexicons",
    metadata,
    key("id", Integer),
    required("name", Name, unique=True),
    required("digest", Name),  # changes with its rows, so that what is cached can follow
    required("notice", Text),
)

classes = Table("classes", metadata, key("id", Integer), required("name", Name, unique=True))

synsets = Table(
    "synsets",
    metadata,
    key("id", Integer),
    required("name", Name, unique=True),
    required("pos", Name),
    required("file_offset", Integer),
    required("class_id", Integer, ForeignKey("classes.id")),
    required("definition", Text),
    Column("ili", Name),
    required("offensive", Boolean, server_default=false()),
    CheckConstraint("pos IN ('n', 'v', 'a', 'r')", name="pos"),
)

synset_examples = clustered(
    "synset_examples",
    key("synset_id", Integer, ForeignKey("synsets.id")),
    key("position", SmallInteger),
    required("text", Text),
)

synset_links = clustered(
    "synset_links",
    key("kind", Name),
    key("source_id", Integer, ForeignKey("synsets.id")),
    key("target_id", Integer, ForeignKey("synsets.id")),
    Index(None, "target_id", "kind"),
    Index(None, "source_id"),
)

verb_frames = clustered(
    "verb_frames", key("synset_id", Integer, ForeignKey("synsets.id")), key("frame", SmallInteger)
)

lemmas = Table(
    "lemmas",
    metadata,
    key("id", Integer),
    required("lemma", Name),
    required("pos", Name),
    required("frequency", Integer),
    required("can_be_name", Boolean),
    required("term", Integer, server_default="0"),  # shared by lemmas that are spelled alike
    UniqueConstraint("lemma", "pos"),
)

irregular_forms = clustered(
    "irregular_forms", key("form", Name), key("pos", Name), key("lemma", Name)
)

senses = Table(
    "senses",
    metadata,
    key("id", Integer),
    required("sense_key", Name, unique=True),
    required("lemma_id", Integer, ForeignKey("lemmas.id")),
    required("number", SmallInteger),
    required("synset_id", Integer, ForeignKey("synsets.id"), index=True),
    required("capitalised", Boolean),
    required("can_be_name", Boolean),
    required("lexicon_id", Integer, server_default="1"),  # 0 for the uses that are no sense at all
    Column("share", Double),
    Column("group_id", Integer),  # the first sense of its group
    Index(None, "lemma_id", "number"),
)


def of_sense() -> Column[Any]:
    return key("sense_id", Integer, ForeignKey("senses.id", ondelete="CASCADE"))


# Another wordnet's own ids for the senses that it has.
lexicon_keys = clustered(
    "lexicon_keys",
    of_sense(),
    key("lexicon_id", Integer, ForeignKey("lexicons.id", ondelete="CASCADE")),
    required("sense_key", Name, index=True),
    required("synset", Name),
)

examples = clustered("examples", of_sense(), key("position", Integer), required("text", Text))

example_features = Table(
    "example_features", metadata, of_sense(), required("count", Integer), required("features", Text)
)

example_vectors = Table(
    "example_vectors", metadata, of_sense(), key("encoder", Name), required("vector", LargeBinary)
)

synset_profiles = Table(
    "synset_profiles",
    metadata,
    key("synset_id", Integer, ForeignKey("synsets.id")),
    required("link_count", Integer),
    required("member_count", Integer),
    required("example_term_count", Integer),
    required("vector", LargeBinary),
    required("terms", LargeBinary),
)

# Documents

corpora = Table(
    "corpora",
    metadata,
    key("id", Integer),
    required("name", Name, unique=True),
    required("automatic", Boolean),
)

documents = Table(
    "documents",
    metadata,
    key("id", Id),
    required("corpus_id", Integer, ForeignKey("corpora.id", ondelete="CASCADE")),
    required("path", Name),
    required("name", Name),
    required("origin", Name),
    required("id_in_file", Name),
    required("digest", Name, index=True),
    required("analyser", Text),
    required("sentence_count", BigInteger),
    required("word_count", BigInteger),
    required("tagged_count", BigInteger, index=True),
    required("fingerprint", Name, server_default=""),
    UniqueConstraint("origin", "id_in_file", "corpus_id"),
    Index(None, "corpus_id", "path", "id_in_file"),
)

document_metadata = Table(
    "document_metadata",
    metadata,
    key("document_id", Id, ForeignKey("documents.id", ondelete="CASCADE")),
    key("field", Name),
    required("value", Text),
)

sentences = Table(
    "sentences",
    metadata,
    key("id", Id),
    required("document_id", Id, ForeignKey("documents.id", ondelete="CASCADE")),
    required("position", Integer),
    required("block", Integer),
    required("start_char", BigInteger),
    required("text", Text),
    UniqueConstraint("document_id", "position"),
)

IS_CONTENT = text("pos IS NOT NULL")

words = clustered(
    "words",
    key("sentence_id", Id, ForeignKey("sentences.id", ondelete="CASCADE")),
    key("position", Integer),
    required("start_char", BigInteger),
    required("end_char", BigInteger),
    required("text", Text),
    required("lemma", Name),
    required("tag", Name),
    Column("pos", Name),
    Column("first_part", Integer),
    # A word's uses are scattered, so a concordance must find all that it sorts by in the index.
    Index(
        "ix_words_lemma",
        *("lemma", "sentence_id", "position", "pos", "start_char", "end_char", "first_part"),
        sqlite_where=IS_CONTENT,
        postgresql_where=IS_CONTENT,
    ),
)


def of_word() -> ForeignKeyConstraint:
    return ForeignKeyConstraint(
        ["sentence_id", "position"], ["words.sentence_id", "words.position"], ondelete="CASCADE"
    )


word_senses = clustered(
    "word_senses",
    key("sentence_id", Id),
    key("position", Integer),
    key("sense_id", Integer, ForeignKey("senses.id")),
    Column("confidence", Double),  # of a saved tag
    of_word(),
    Index("ix_word_senses_sense", "sense_id", "sentence_id", "position", "confidence"),
)

relations = clustered(
    "relations",
    key("sentence_id", Id),
    key("position", Integer),
    required("head_position", Integer),
    required("role", Name),
    required("functor", Name),
    required("phrases", Text),
    of_word(),
    CheckConstraint("head_position <> position", name="two_words"),
)

# What is learned

sense_counts = counts("sense_counts", key("sense_id", Integer, ForeignKey("senses.id")))

relation_counts = counts(
    "relation_counts",
    key("role", Name),
    key("functor", Name),
    key("head_pos", Name),
    key("modifier_pos", Name),
    key("side", Name),
    key("head_lemma", Name),
    key("head_sense_id", Integer),  # 0 for a word with no sense tag
    key("modifier_lemma", Name),
    key("modifier_sense_id", Integer),
    CheckConstraint("side IN ('before', 'after')", name="side"),
    Index(None, "head_lemma"),
    Index(None, "modifier_lemma"),
)

clue_counts = counts(
    "clue_counts", key("level", SmallInteger), key("owner_id", Integer), key("clue", Name)
)

discourse_counts = counts(
    "discourse_counts", key("pos", Name), key("distance", SmallInteger), key("same", Boolean)
)

# The encoder's vectors. Each is stamped with the encoder that made it.

encoded_documents = Table(
    "encoded_documents",
    metadata,
    key("document_id", Id, ForeignKey("documents.id", ondelete="CASCADE")),
    key("encoder", Name),
)

word_vectors = Table(
    "word_vectors",
    metadata,
    key("sentence_id", Id),
    key("position", Integer),
    key("encoder", Name),
    required("vector", LargeBinary),
    of_word(),
)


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
    required("corpora", Text, server_default="[]"),  # the saved ones that it reads, as JSON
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
