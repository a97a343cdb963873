-- The verbs whose object is any kind of something, by WordNet's hypernyms.
-- :kind         a synset, such as beverage.n.01, or a noun for its first sense
-- :limit = 20   how many rows
WITH RECURSIVE kinds (synset_id) AS (
    SELECT id FROM synsets WHERE name = :kind
    UNION
    SELECT synset_id FROM v_senses
    WHERE lemma = replace(lower(:kind), ' ', '_') AND pos = 'n' AND number = 1
    UNION
    SELECT k.source_id
    FROM kinds
    CROSS JOIN synset_links k
    WHERE k.target_id = kinds.synset_id AND k.kind IN ('hypernym', 'instance_of')
),
taken AS (
    SELECT head_lemma, head_sense_id, modifier_lemma, count
    FROM relation_counts
    WHERE role = 'object' AND head_pos = 'v'
      AND modifier_sense_id IN (SELECT id FROM senses WHERE synset_id IN (SELECT * FROM kinds))
)
SELECT head_lemma AS verb, s.sense_key, SUM(count) AS count,
       COUNT(DISTINCT modifier_lemma) AS objects, MIN(modifier_lemma) AS such_as
FROM taken
LEFT JOIN senses s ON s.id = head_sense_id
GROUP BY head_lemma, s.sense_key
ORDER BY 3 DESC, 1, 2 NULLS LAST
LIMIT :limit
