-- The adjectives that tell a noun's senses apart in the training data.
-- :word         a noun, such as line
-- :limit = 20   how many rows
SELECT head_sense AS sense_key, modifier_lemma AS adjective, SUM(count) AS count
FROM v_relations
WHERE head_lemma = replace(lower(:word), ' ', '_')
  AND head_pos = 'n'
  AND head_sense IS NOT NULL
  AND modifier_pos = 'a'
GROUP BY head_sense, modifier_lemma
ORDER BY 3 DESC, 1, 2
LIMIT :limit
