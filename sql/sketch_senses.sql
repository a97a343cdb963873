-- For sketches: how often a word has each sense, and how often it has no tag.
-- :word          a lemma
-- :pos = ''      n, v, a or r, if not all
-- :corpora = ''  some corpora, as in <news><novels>, if not all
WITH seen AS MATERIALIZED (
    SELECT pos, sense_key, COUNT(*) AS uses, COUNT(CASE WHEN automatic THEN 1 END) AS automatic
    FROM v_words
    WHERE lemma = :word AND pos IS NOT NULL AND :pos IN ('', pos)
      AND (:corpora = '' OR replace(:corpora, '<' || corpus || '>', '') <> :corpora)
    GROUP BY pos, sense_key
),
listed AS (
    SELECT s.sense_key, s.pos, s.synset, s.definition, s.number,
           COALESCE(seen.uses, 0) AS uses, COALESCE(seen.automatic, 0) AS automatic
    FROM v_senses s
    LEFT JOIN seen ON seen.sense_key = s.sense_key
    WHERE s.lemma = :word AND :pos IN ('', s.pos)
    UNION ALL
    SELECT NULL, pos, NULL, NULL, 0, uses, 0 FROM seen WHERE sense_key IS NULL
)
SELECT sense_key, pos, synset, definition, uses, automatic
FROM listed
ORDER BY uses = 0, sense_key IS NULL, uses DESC, pos, number
