-- For sketches: some places where each sense of a word occurs.
-- :word          a lemma
-- :pos = ''      n, v, a or r, if not all
-- :corpora = ''  some corpora, as in <news><novels>, if not all
-- :lines = 3     how many places for each sense
WITH numbered AS (
    SELECT pos, sense_key, sentence_id, position,
           ROW_NUMBER() OVER (
               -- A fixed shuffle, so that they do not all come from the first document.
               PARTITION BY pos, sense_key ORDER BY sentence_id * 6183 % 10007, sentence_id, position
           ) AS line
    FROM v_words
    WHERE lemma = :word AND pos IS NOT NULL AND :pos IN ('', pos)
      AND (:corpora = '' OR replace(:corpora, '<' || corpus || '>', '') <> :corpora)
)
SELECT pos, sense_key, sentence_id, position
FROM numbered
WHERE line <= :lines
ORDER BY sentence_id, position
