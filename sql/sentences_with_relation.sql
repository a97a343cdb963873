-- Sentences in which a word heads a relation.
-- :head           a lemma, such as drink
-- :relation = ''  a relation, such as object, or a preposition
-- :modifier = ''  a lemma, such as coffee
-- :corpus = ''    a corpus, if not all
-- :limit = 20     how many rows
WITH found AS (
    SELECT r.sentence_id, r.position, r.role, r.functor, m.lemma
    FROM words h
    CROSS JOIN relations r  -- CROSS fixes SQLite's order of joining
    CROSS JOIN words m
    WHERE h.lemma = replace(lower(:head), ' ', '_') AND h.pos IS NOT NULL
      AND r.sentence_id = h.sentence_id AND r.head_position = h.position
      AND m.sentence_id = r.sentence_id AND m.position = r.position
      AND lower(:relation) IN ('', r.role, r.functor)
      AND replace(lower(:modifier), ' ', '_') IN ('', m.lemma)
)
SELECT s.corpus, s.document, f.role AS relation, f.functor, f.lemma AS modifier, s.text
FROM found f
CROSS JOIN v_sentences s
WHERE s.sentence_id = f.sentence_id AND :corpus IN ('', s.corpus)
ORDER BY f.sentence_id, f.position
LIMIT :limit
