-- A word's senses for each value of a metadata column, such as genre or year.
-- :word    a lemma
-- :field   a column of the CSV or JSON Lines input
SELECT m.value, w.sense_key, w.synset, COUNT(*) AS count
FROM v_words w
JOIN document_metadata m ON m.document_id = w.document_id
WHERE w.lemma = replace(lower(:word), ' ', '_') AND w.pos IS NOT NULL AND w.sense_key IS NOT NULL
  AND lower(m.field) = lower(:field)
GROUP BY m.value, w.sense_key, w.synset
ORDER BY 1, 4 DESC, 2
