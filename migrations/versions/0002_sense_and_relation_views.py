"""Views of senses and relations, in words."""

from alembic import op

revision = "wsddb_0002"
down_revision = "wsddb_0001"


def upgrade() -> None:
    op.execute("""
        CREATE VIEW v_senses AS
        SELECT s.sense_key, l.lemma, l.pos, s.number, y.name AS synset, y.definition,
               k.name AS class, COALESCE(c.count, 0) AS count, s.id AS sense_id, s.synset_id
        FROM senses s
        JOIN lemmas l ON l.id = s.lemma_id
        JOIN synsets y ON y.id = s.synset_id
        JOIN classes k ON k.id = y.class_id
        LEFT JOIN sense_counts c ON c.sense_id = s.id
    """)
    op.execute("""
        CREATE VIEW v_relations AS
        SELECT r.role AS relation, r.functor, r.side,
               r.head_lemma, r.head_pos, h.sense_key AS head_sense,
               r.modifier_lemma, r.modifier_pos, m.sense_key AS modifier_sense, r.count
        FROM relation_counts r
        LEFT JOIN senses h ON h.id = r.head_sense_id
        LEFT JOIN senses m ON m.id = r.modifier_sense_id
    """)
