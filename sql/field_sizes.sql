-- How many documents and words there are for each value of a metadata field.
-- :field          a column of the CSV or JSON Lines input
-- :corpora = ''   some corpora, as in <news><novels>, if not all
SELECT trim(m.value) AS value, COUNT(*) AS documents, CAST(SUM(d.words) AS BIGINT) AS words
FROM v_documents d
JOIN document_metadata m ON m.document_id = d.document_id
WHERE m.field = :field AND trim(m.value) <> ''
  AND (:corpora = '' OR replace(:corpora, '<' || d.corpus || '>', '') <> :corpora)
GROUP BY trim(m.value)
ORDER BY 2 DESC, 3 DESC
