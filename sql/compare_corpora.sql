-- A word's senses in two corpora, as counts and as percentages of its tagged uses.
-- :word                a lemma
-- :corpus              one corpus
-- :against = 'semcor'  the other
WITH uses AS (
    SELECT sense_key, definition,
           SUM(CASE WHEN corpus = :corpus THEN count ELSE 0 END) AS here,
           SUM(CASE WHEN corpus = :against THEN count ELSE 0 END) AS there
    FROM v_corpus_senses
    WHERE lemma = replace(lower(:word), ' ', '_') AND corpus IN (:corpus, :against)
    GROUP BY sense_key, definition
)
SELECT sense_key,
       here AS count, ROUND(100.0 * here / NULLIF(SUM(here) OVER (), 0), 1) AS percent,
       there AS against_count,
       ROUND(100.0 * there / NULLIF(SUM(there) OVER (), 0), 1) AS against_percent,
       definition
FROM uses
ORDER BY here DESC, there DESC, sense_key
