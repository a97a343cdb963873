"""Views of corpora, documents, sentences and words, and of WordNet's links, in words."""

from alembic import op

revision = "wsddb_0004"
down_revision = "wsddb_0003"

VIEWS = {
    "v_corpora": """
        SELECT c.name AS corpus, c.automatic, COUNT(d.id) AS documents,
               CAST(COALESCE(SUM(d.sentence_count), 0) AS BIGINT) AS sentences,
               CAST(COALESCE(SUM(d.word_count), 0) AS BIGINT) AS words,
               CAST(COALESCE(SUM(d.tagged_count), 0) AS BIGINT) AS tagged
        FROM corpora c
        LEFT JOIN documents d ON d.corpus_id = c.id
        GROUP BY c.name, c.automatic
    """,
    "v_documents": """
        SELECT c.name AS corpus, c.automatic, d.name AS document, d.path,
               d.sentence_count AS sentences, d.word_count AS words, d.tagged_count AS tagged,
               d.id AS document_id
        FROM documents d
        JOIN corpora c ON c.id = d.corpus_id
    """,
    "v_metadata": """
        SELECT d.corpus, d.document, m.field, m.value, m.document_id
        FROM document_metadata m
        JOIN v_documents d ON d.document_id = m.document_id
    """,
    "v_sentences": """
        SELECT d.corpus, d.automatic, d.document, s.position AS sentence, s.text, s.start_char,
               s.document_id, s.id AS sentence_id
        FROM sentences s
        JOIN v_documents d ON d.document_id = s.document_id
    """,
    "v_words": """
        SELECT s.corpus, s.automatic, s.document, s.sentence, w.position, w.text, w.lemma, w.pos,
               w.tag, e.sense_key, y.name AS synset, w.start_char, w.end_char,
               s.document_id, w.sentence_id
        FROM words w
        JOIN v_sentences s ON s.sentence_id = w.sentence_id
        LEFT JOIN word_senses t ON t.sentence_id = w.sentence_id AND t.position = w.position
        LEFT JOIN senses e ON e.id = t.sense_id
        LEFT JOIN synsets y ON y.id = e.synset_id
    """,
    # Both words of a relation have a part of speech. Saying so lets a search by lemma use the
    # index of content words.
    "v_sentence_relations": """
        SELECT s.corpus, s.automatic, s.document, s.sentence, r.role AS relation, r.functor,
               h.lemma AS head_lemma, h.pos AS head_pos, he.sense_key AS head_sense,
               m.lemma AS modifier_lemma, m.pos AS modifier_pos, me.sense_key AS modifier_sense,
               s.text, r.head_position, r.position AS modifier_position,
               s.document_id, r.sentence_id
        FROM relations r
        JOIN words h ON h.sentence_id = r.sentence_id AND h.position = r.head_position
        JOIN words m ON m.sentence_id = r.sentence_id AND m.position = r.position
        JOIN v_sentences s ON s.sentence_id = r.sentence_id
        LEFT JOIN word_senses ht ON ht.sentence_id = h.sentence_id AND ht.position = h.position
        LEFT JOIN senses he ON he.id = ht.sense_id
        LEFT JOIN word_senses mt ON mt.sentence_id = m.sentence_id AND mt.position = m.position
        LEFT JOIN senses me ON me.id = mt.sense_id
        WHERE h.pos IS NOT NULL AND m.pos IS NOT NULL
    """,
    "v_corpus_senses": """
        SELECT s.corpus, s.automatic, e.sense_key, l.lemma, l.pos, e.number, y.name AS synset,
               y.definition, COUNT(*) AS count
        FROM word_senses t
        JOIN senses e ON e.id = t.sense_id
        JOIN lemmas l ON l.id = e.lemma_id
        JOIN synsets y ON y.id = e.synset_id
        JOIN v_sentences s ON s.sentence_id = t.sentence_id
        GROUP BY e.sense_key, s.corpus, s.automatic, l.lemma, l.pos, e.number, y.name, y.definition
    """,
    "v_corpus_relations": """
        SELECT corpus, automatic, relation, functor, head_lemma, head_pos, head_sense,
               modifier_lemma, modifier_pos, modifier_sense, COUNT(*) AS count
        FROM v_sentence_relations
        GROUP BY corpus, automatic, relation, functor, head_lemma, head_pos, head_sense,
                 modifier_lemma, modifier_pos, modifier_sense
    """,
    "v_links": """
        SELECT s.name AS source, k.kind, t.name AS target
        FROM synset_links k
        JOIN synsets s ON s.id = k.source_id
        JOIN synsets t ON t.id = k.target_id
    """,
}


def upgrade() -> None:
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")
