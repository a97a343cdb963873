"""Counts of lemmas and verb-noun pairs, verb clusters, and their views."""

import math

import sqlalchemy as sa
from alembic import op

revision = "wsddb_0003"
down_revision = "wsddb_0002"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
SMALL_COUNT = 1024


def upgrade() -> None:
    _create_counts()
    _create_clusters()
    _create_views()


def _key(name: str, kind: sa.types.TypeEngine, *more: sa.ForeignKey) -> sa.Column:
    return sa.Column(name, kind, *more, primary_key=True, autoincrement=False)


def _create_counts() -> None:
    for table, keys in {
        "total_counts": ["unit"],
        "lemma_counts": ["pos", "lemma"],
        "cooccurrence_counts": ["verb", "noun"],
    }.items():
        op.create_table(
            table,
            *(_key(name, NAME) for name in keys),
            sa.Column("count", sa.BigInteger(), nullable=False),
            sa.CheckConstraint("count > 0", name=op.f(f"ck_{table}_positive")),
            sqlite_with_rowid=False,
        )
    large = sa.text(f"count > {SMALL_COUNT}")
    for table in ("lemma_counts", "cooccurrence_counts"):
        op.create_index(
            op.f(f"ix_{table}_count"), table, ["count"], sqlite_where=large, postgresql_where=large
        )
    op.create_index(op.f("ix_cooccurrence_counts_noun"), "cooccurrence_counts", ["noun"])
    logarithms = op.create_table(
        "logarithms", _key("count", ID), sa.Column("log2", sa.Double(), nullable=False)
    )
    op.bulk_insert(
        logarithms, [{"count": n, "log2": math.log2(n)} for n in range(1, SMALL_COUNT + 1)]
    )
    op.create_table(
        "repeated_documents",
        _key("document_id", ID, sa.ForeignKey("documents.id", ondelete="CASCADE")),
    )


def _create_clusters() -> None:
    op.create_table(
        "verb_sets",
        _key("verb", NAME),
        sa.Column("cues", NAME, nullable=False),
        sa.Column("learn_weights", sa.Boolean(), nullable=False),
        sa.Column("min_count", sa.BigInteger()),
        sa.Column("outcome", NAME, nullable=False),
        sa.Column("alpha", sa.Double(), nullable=False),
        sa.Column("beta", sa.Double(), nullable=False),
        sa.Column("corpus_digest", NAME, nullable=False),
    )
    op.create_table(
        "verb_senses",
        _key("verb", NAME, sa.ForeignKey("verb_sets.verb", ondelete="CASCADE")),
        _key("number", sa.SmallInteger()),
        sa.Column("cue", NAME, nullable=False),
        sa.Column("deviation", sa.Double(), nullable=False),
        sa.Column("sense_id", sa.Integer(), sa.ForeignKey("senses.id")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "verb_sense_nouns",
        _key("verb", NAME),
        _key("number", sa.SmallInteger()),
        _key("noun", NAME),
        sa.Column("weight", sa.Double(), nullable=False),
        sa.Column("cue_weight", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["verb", "number"], ["verb_senses.verb", "verb_senses.number"], ondelete="CASCADE"
        ),
        sqlite_with_rowid=False,
    )


def _create_views() -> None:
    # logDice needs the logarithm of a sum, which no table holds. For counts a >= b,
    # log2(a + b) = log2(a) + 2 atanh(z) / ln 2 with z = b / (2a + b). As z is at most 1/3,
    # twelve terms of atanh's series are right to 13 places.
    series = "0"
    for odd in range(23, 0, -2):
        series = f"{2 / math.log(2) / odd!r} + z * z * ({series})"
    op.execute(f"""
        CREATE VIEW v_cooccurrences AS
        SELECT verb, noun, count,
               log_pair + log_words - log_verb - log_noun AS mi,
               15 + log_pair - log_larger - z * ({series}) AS log_dice,
               verb_count, noun_count, word_count
        FROM (
            SELECT p.verb, p.noun, p.count,
                   v.count AS verb_count, n.count AS noun_count, t.count AS word_count,
                   lp.log2 AS log_pair, lv.log2 AS log_verb, ln.log2 AS log_noun,
                   lt.log2 AS log_words,
                   CASE WHEN v.count > n.count THEN lv.log2 ELSE ln.log2 END AS log_larger,
                   CASE WHEN v.count > n.count
                        THEN CAST(n.count AS DOUBLE PRECISION) / (2 * v.count + n.count)
                        ELSE CAST(v.count AS DOUBLE PRECISION) / (2 * n.count + v.count) END AS z
            -- SQLite keeps the order of a CROSS JOIN, and so starts from the pairs asked for.
            FROM cooccurrence_counts p
            CROSS JOIN lemma_counts v CROSS JOIN lemma_counts n CROSS JOIN total_counts t
            CROSS JOIN logarithms lp CROSS JOIN logarithms lv
            CROSS JOIN logarithms ln CROSS JOIN logarithms lt
            WHERE v.pos = 'v' AND v.lemma = p.verb AND n.pos = 'n' AND n.lemma = p.noun
              AND t.unit = 'words' AND lp.count = p.count AND lv.count = v.count
              AND ln.count = n.count AND lt.count = t.count
        ) AS pairs
    """)
    op.execute("""
        CREATE VIEW v_verb_clusters AS
        SELECT s.verb, s.number AS sense, s.cue, n.noun, n.weight,
               n.cue_weight, s.deviation, t.alpha, t.beta, t.outcome, w.sense_key
        FROM verb_senses s
        JOIN verb_sets t ON t.verb = s.verb
        JOIN verb_sense_nouns n ON n.verb = s.verb AND n.number = s.number
        LEFT JOIN senses w ON w.id = s.sense_id
    """)
