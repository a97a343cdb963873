"""Lexicons, senses' shares, groups and examples, and the confidence of saved tags."""

import sqlalchemy as sa
from alembic import op

revision = "wsddb_0006"
down_revision = "wsddb_0005"

NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

VIEWS = {
    "v_senses": """
        SELECT s.sense_key, l.lemma, l.pos, s.number, y.name AS synset, y.definition,
               k.name AS class, COALESCE(c.count, 0) AS count, s.id AS sense_id, s.synset_id,
               x.name AS lexicon, COALESCE(g.sense_key, s.sense_key) AS sense_group, s.share, y.ili
        FROM senses s
        JOIN lemmas l ON l.id = s.lemma_id
        JOIN synsets y ON y.id = s.synset_id
        JOIN classes k ON k.id = y.class_id
        JOIN lexicons x ON x.id = s.lexicon_id
        LEFT JOIN sense_counts c ON c.sense_id = s.id
        LEFT JOIN senses g ON g.id = s.group_id
    """,
    "v_words": """
        SELECT s.corpus, s.automatic, s.document, s.sentence, w.position, w.text, w.lemma, w.pos,
               w.tag, e.sense_key, y.name AS synset, w.start_char, w.end_char,
               s.document_id, w.sentence_id, t.confidence
        FROM words w
        JOIN v_sentences s ON s.sentence_id = w.sentence_id
        LEFT JOIN word_senses t ON t.sentence_id = w.sentence_id AND t.position = w.position
        LEFT JOIN senses e ON e.id = t.sense_id
        LEFT JOIN synsets y ON y.id = e.synset_id
    """,
    "v_examples": """
        SELECT s.sense_key, l.lemma, l.pos, e.position, e.text
        FROM examples e
        JOIN senses s ON s.id = e.sense_id
        JOIN lemmas l ON l.id = s.lemma_id
    """,
}


def upgrade() -> None:
    lexicons = op.create_table(
        "lexicons",
        key("id", sa.Integer()),
        sa.Column("name", NAME, nullable=False, unique=True),
        sa.Column("digest", NAME, nullable=False),
        sa.Column("notice", sa.Text(), nullable=False),
    )
    op.bulk_insert(lexicons, [{"id": 1, "name": "wordnet-3.0", "digest": "", "notice": ""}])
    for table, column in [
        ("synsets", sa.Column("ili", NAME)),
        (
            "synsets",
            sa.Column("offensive", sa.Boolean(), nullable=False, server_default=sa.false()),
        ),
        ("lemmas", sa.Column("term", sa.Integer(), nullable=False, server_default="0")),
        ("senses", sa.Column("lexicon_id", sa.Integer(), nullable=False, server_default="1")),
        ("senses", sa.Column("share", sa.Double())),
        ("senses", sa.Column("group_id", sa.Integer())),
        ("documents", sa.Column("fingerprint", NAME, nullable=False, server_default="")),
        ("word_senses", sa.Column("confidence", sa.Double())),
        ("verb_sets", sa.Column("corpora", sa.Text(), nullable=False, server_default="[]")),
    ]:
        op.add_column(table, column)
    op.create_index("ix_documents_digest", "documents", ["digest"])
    op.create_index("ix_synset_links_source_id", "synset_links", ["source_id"])
    op.drop_index("ix_words_lemma_pos", "words")
    op.create_index(
        "ix_words_lemma",
        "words",
        ["lemma", "sentence_id", "position", "pos", "start_char", "end_char", "first_part"],
        sqlite_where=sa.text("pos IS NOT NULL"),
        postgresql_where=sa.text("pos IS NOT NULL"),
    )
    op.drop_index("ix_word_senses_sense_id", "word_senses")
    op.create_index(
        "ix_word_senses_sense", "word_senses", ["sense_id", "sentence_id", "position", "confidence"]
    )
    op.drop_table("sense_vectors")  # sums of word_vectors, which is now read itself
    op.execute("DELETE FROM clue_counts WHERE level = 2")  # counts by supersense earn nothing
    op.execute("UPDATE lemmas SET term = id / 4")
    op.execute("""
        UPDATE synsets SET ili = 'i' || ranked.number
        FROM (
            SELECT id, ROW_NUMBER() OVER (
                ORDER BY CASE pos WHEN 'a' THEN 1 WHEN 'r' THEN 2 WHEN 'v' THEN 3 ELSE 4 END,
                         file_offset
            ) AS number
            FROM synsets
        ) AS ranked
        WHERE ranked.id = synsets.id
    """)

    op.create_table(
        "lexicon_keys",
        of_sense(),
        key("lexicon_id", sa.Integer(), sa.ForeignKey("lexicons.id", ondelete="CASCADE")),
        sa.Column("sense_key", NAME, nullable=False, index=True),
        sa.Column("synset", NAME, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "examples",
        of_sense(),
        key("position", sa.Integer()),
        sa.Column("text", sa.Text(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "example_features",
        of_sense(),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.Column("features", sa.Text(), nullable=False),
    )
    op.create_table(
        "example_vectors",
        of_sense(),
        key("encoder", NAME),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
    )
    # Postgres can add columns to a view on which a user's own views stand. SQLite does not mind.
    is_sqlite = op.get_context().dialect.name == "sqlite"
    for name, query in VIEWS.items():
        if is_sqlite:
            op.execute(f"DROP VIEW IF EXISTS {name}")
        op.execute(f"CREATE {'' if is_sqlite else 'OR REPLACE '}VIEW {name} AS {query}")


def key(name: str, *arguments: object) -> sa.Column:
    return sa.Column(name, *arguments, primary_key=True, autoincrement=False)


def of_sense() -> sa.Column:
    return key("sense_id", sa.Integer(), sa.ForeignKey("senses.id", ondelete="CASCADE"))
