-- The multiwords that hold a word, as "interest_rate" holds "rate".
-- :word  a lemma
SELECT DISTINCT lemma
FROM lemmas
-- The first test is rough and quick. In the second, "_" would be a wildcard.
WHERE lemma LIKE '%' || :word || '%' AND lemma <> :word
  AND ' ' || replace(replace(lemma, '_', ' '), '-', ' ') || ' '
      LIKE '% ' || replace(replace(:word, '_', ' '), '-', ' ') || ' %'
ORDER BY lemma
