-- The training pairs of one relation type, from which the tagger builds its relational matrices.
-- A sense id of 0 marks a word with no sense tag.
SELECT head_lemma, head_sense_id, modifier_lemma, modifier_sense_id, count
FROM relation_counts
WHERE role = :role
  AND functor = :functor
  AND head_pos = :head_pos
  AND modifier_pos = :modifier_pos
  AND side = :side
ORDER BY head_lemma, head_sense_id, modifier_lemma, modifier_sense_id
