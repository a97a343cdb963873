-- The words whose commonest sense has the smallest share of their uses in the training data.
-- :min_count = 50   leave out words seen less often
-- :limit = 20       how many rows
WITH spread AS (
    SELECT s.lemma_id, COUNT(*) AS senses_seen, SUM(c.count) AS count, MAX(c.count) AS commonest
    FROM sense_counts c
    CROSS JOIN senses s  -- CROSS fixes SQLite's order of joining
    WHERE s.id = c.sense_id
    GROUP BY s.lemma_id
    HAVING SUM(c.count) >= :min_count
)
SELECT lemma, pos, senses_seen, count, ROUND(100.0 * commonest / count, 1) AS percent_commonest
FROM spread
JOIN lemmas ON lemmas.id = lemma_id
ORDER BY 1.0 * commonest / count, lemma, pos
LIMIT :limit
