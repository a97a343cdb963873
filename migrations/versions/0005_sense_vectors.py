"""The encoder's vectors of tagged words, and their sums by sense."""

import sqlalchemy as sa
from alembic import op

revision = "wsddb_0005"
down_revision = "wsddb_0004"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_index("ix_documents_tagged_count", "documents", ["tagged_count"])
    op.create_table(
        "encoded_documents",
        sa.Column("document_id", ID, autoincrement=False, nullable=False),
        sa.Column("encoder", NAME, nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("document_id", "encoder"),
    )
    op.create_table(
        "word_vectors",
        sa.Column("sentence_id", ID, autoincrement=False, nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("encoder", NAME, nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["sentence_id", "position"], ["words.sentence_id", "words.position"], ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("sentence_id", "position", "encoder"),
    )
    op.create_table(
        "sense_vectors",
        sa.Column("encoder", NAME, nullable=False),
        sa.Column("sense_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("total", sa.LargeBinary(), nullable=False),
        sa.Column("count", sa.BigInteger(), nullable=False),
        sa.CheckConstraint("count > 0", name=op.f("ck_sense_vectors_positive")),
        sa.ForeignKeyConstraint(["sense_id"], ["senses.id"]),
        sa.PrimaryKeyConstraint("encoder", "sense_id"),
    )
