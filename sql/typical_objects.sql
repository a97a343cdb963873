-- The typical objects of a verb's sense in the training data.
-- :sense        a verb's sense key, such as drink%2:34:00::
-- :limit = 20   how many rows
SELECT modifier_lemma AS object, modifier_sense AS object_sense, SUM(count) AS count
FROM v_relations
WHERE head_lemma = (SELECT lemma FROM v_senses WHERE sense_key = :sense)
  AND head_sense = :sense
  AND modifier_pos = 'n'
  AND relation || '' = 'object'  -- not a bare column, so that SQLite searches by the lemma
GROUP BY modifier_lemma, modifier_sense
ORDER BY 3 DESC, 1, 2 NULLS LAST
LIMIT :limit
