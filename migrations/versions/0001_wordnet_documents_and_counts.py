"""WordNet, documents and the counts learned from tagged text."""

import sqlalchemy as sa
from alembic import op

revision = "wsddb_0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "classes",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", NAME, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
    )
    op.create_table(
        "clue_counts",
        sa.Column("level", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("owner_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("clue", NAME, autoincrement=False, nullable=False),
        sa.Column("count", sa.BigInteger(), nullable=False),
        sa.CheckConstraint("count > 0", name=op.f("ck_clue_counts_positive")),
        sa.PrimaryKeyConstraint("level", "owner_id", "clue"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "corpora",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", NAME, nullable=False),
        sa.Column("automatic", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
    )
    op.create_table(
        "discourse_counts",
        sa.Column("pos", NAME, autoincrement=False, nullable=False),
        sa.Column("distance", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("same", sa.Boolean(), autoincrement=False, nullable=False),
        sa.Column("count", sa.BigInteger(), nullable=False),
        sa.CheckConstraint("count > 0", name=op.f("ck_discourse_counts_positive")),
        sa.PrimaryKeyConstraint("pos", "distance", "same"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "irregular_forms",
        sa.Column("form", NAME, autoincrement=False, nullable=False),
        sa.Column("pos", NAME, autoincrement=False, nullable=False),
        sa.Column("lemma", NAME, autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("form", "pos", "lemma"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "lemmas",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("lemma", NAME, nullable=False),
        sa.Column("pos", NAME, nullable=False),
        sa.Column("frequency", sa.Integer(), nullable=False),
        sa.Column("can_be_name", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("lemma", "pos"),
    )
    op.create_table(
        "relation_counts",
        sa.Column("role", NAME, autoincrement=False, nullable=False),
        sa.Column("functor", NAME, autoincrement=False, nullable=False),
        sa.Column("head_pos", NAME, autoincrement=False, nullable=False),
        sa.Column("modifier_pos", NAME, autoincrement=False, nullable=False),
        sa.Column("side", NAME, autoincrement=False, nullable=False),
        sa.Column("head_lemma", NAME, autoincrement=False, nullable=False),
        sa.Column("head_sense_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("modifier_lemma", NAME, autoincrement=False, nullable=False),
        sa.Column("modifier_sense_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("count", sa.BigInteger(), nullable=False),
        sa.CheckConstraint("side IN ('before', 'after')", name=op.f("ck_relation_counts_side")),
        sa.CheckConstraint("count > 0", name=op.f("ck_relation_counts_positive")),
        sa.PrimaryKeyConstraint(
            "role",
            "functor",
            "head_pos",
            "modifier_pos",
            "side",
            "head_lemma",
            "head_sense_id",
            "modifier_lemma",
            "modifier_sense_id",
        ),
        sqlite_with_rowid=False,
    )
    op.create_index(
        op.f("ix_relation_counts_head_lemma"), "relation_counts", ["head_lemma"], unique=False
    )
    op.create_index(
        op.f("ix_relation_counts_modifier_lemma"),
        "relation_counts",
        ["modifier_lemma"],
        unique=False,
    )
    op.create_table(
        "state",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("ready", sa.Boolean(), nullable=False),
        sa.CheckConstraint("id = 1", name=op.f("ck_state_one_row")),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "documents",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("path", NAME, nullable=False),
        sa.Column("name", NAME, nullable=False),
        sa.Column("origin", NAME, nullable=False),
        sa.Column("id_in_file", NAME, nullable=False),
        sa.Column("digest", NAME, nullable=False),
        sa.Column("analyser", sa.Text(), nullable=False),
        sa.Column("sentence_count", sa.BigInteger(), nullable=False),
        sa.Column("word_count", sa.BigInteger(), nullable=False),
        sa.Column("tagged_count", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["corpus_id"], ["corpora.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("origin", "id_in_file", "corpus_id"),
    )
    op.create_index(
        op.f("ix_documents_corpus_id_path_id_in_file"),
        "documents",
        ["corpus_id", "path", "id_in_file"],
        unique=False,
    )
    op.create_table(
        "synsets",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", NAME, nullable=False),
        sa.Column("pos", NAME, nullable=False),
        sa.Column("file_offset", sa.Integer(), nullable=False),
        sa.Column("class_id", sa.Integer(), nullable=False),
        sa.Column("definition", sa.Text(), nullable=False),
        sa.CheckConstraint("pos IN ('n', 'v', 'a', 'r')", name=op.f("ck_synsets_pos")),
        sa.ForeignKeyConstraint(["class_id"], ["classes.id"]),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
    )
    op.create_table(
        "document_metadata",
        sa.Column("document_id", ID, autoincrement=False, nullable=False),
        sa.Column("field", NAME, autoincrement=False, nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("document_id", "field"),
    )
    op.create_table(
        "senses",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("sense_key", NAME, nullable=False),
        sa.Column("lemma_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.SmallInteger(), nullable=False),
        sa.Column("synset_id", sa.Integer(), nullable=False),
        sa.Column("capitalised", sa.Boolean(), nullable=False),
        sa.Column("can_be_name", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["lemma_id"], ["lemmas.id"]),
        sa.ForeignKeyConstraint(["synset_id"], ["synsets.id"]),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("sense_key"),
    )
    op.create_index(
        op.f("ix_senses_lemma_id_number"), "senses", ["lemma_id", "number"], unique=False
    )
    op.create_index(op.f("ix_senses_synset_id"), "senses", ["synset_id"], unique=False)
    op.create_table(
        "sentences",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("document_id", ID, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("block", sa.Integer(), nullable=False),
        sa.Column("start_char", sa.BigInteger(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("document_id", "position"),
    )
    op.create_table(
        "synset_examples",
        sa.Column("synset_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("position", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["synset_id"], ["synsets.id"]),
        sa.PrimaryKeyConstraint("synset_id", "position"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "synset_links",
        sa.Column("kind", NAME, autoincrement=False, nullable=False),
        sa.Column("source_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("target_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(["source_id"], ["synsets.id"]),
        sa.ForeignKeyConstraint(["target_id"], ["synsets.id"]),
        sa.PrimaryKeyConstraint("kind", "source_id", "target_id"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        op.f("ix_synset_links_target_id_kind"), "synset_links", ["target_id", "kind"], unique=False
    )
    op.create_table(
        "verb_frames",
        sa.Column("synset_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("frame", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(["synset_id"], ["synsets.id"]),
        sa.PrimaryKeyConstraint("synset_id", "frame"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "sense_counts",
        sa.Column("sense_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("count", sa.BigInteger(), nullable=False),
        sa.CheckConstraint("count > 0", name=op.f("ck_sense_counts_positive")),
        sa.ForeignKeyConstraint(["sense_id"], ["senses.id"]),
        sa.PrimaryKeyConstraint("sense_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "words",
        sa.Column("sentence_id", ID, autoincrement=False, nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("start_char", sa.BigInteger(), nullable=False),
        sa.Column("end_char", sa.BigInteger(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("lemma", NAME, nullable=False),
        sa.Column("tag", NAME, nullable=False),
        sa.Column("pos", NAME, nullable=True),
        sa.Column("first_part", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["sentence_id"], ["sentences.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("sentence_id", "position"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        op.f("ix_words_lemma_pos"),
        "words",
        ["lemma", "pos"],
        unique=False,
        sqlite_where=sa.text("pos IS NOT NULL"),
        postgresql_where=sa.text("pos IS NOT NULL"),
    )
    op.create_table(
        "relations",
        sa.Column("sentence_id", ID, autoincrement=False, nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("head_position", sa.Integer(), nullable=False),
        sa.Column("role", NAME, nullable=False),
        sa.Column("functor", NAME, nullable=False),
        sa.Column("phrases", sa.Text(), nullable=False),
        sa.CheckConstraint("head_position <> position", name=op.f("ck_relations_two_words")),
        sa.ForeignKeyConstraint(
            ["sentence_id", "position"], ["words.sentence_id", "words.position"], ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("sentence_id", "position"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "word_senses",
        sa.Column("sentence_id", ID, autoincrement=False, nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("sense_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(["sense_id"], ["senses.id"]),
        sa.ForeignKeyConstraint(
            ["sentence_id", "position"], ["words.sentence_id", "words.position"], ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("sentence_id", "position", "sense_id"),
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("ix_word_senses_sense_id"), "word_senses", ["sense_id"], unique=False)
    op.create_table(
        "synset_profiles",
        sa.Column("synset_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("link_count", sa.Integer(), nullable=False),
        sa.Column("member_count", sa.Integer(), nullable=False),
        sa.Column("example_term_count", sa.Integer(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.Column("terms", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["synset_id"], ["synsets.id"]),
        sa.PrimaryKeyConstraint("synset_id"),
    )
    op.execute("INSERT INTO state (id, revision, ready) VALUES (1, 0, false)")
