-- For compare: how often each sense occurs in each corpus, or under each value of a field.
-- :corpora = ''    some corpora, as in <news><novels>, if not all
-- :field = ''      a metadata field to count by, in place of the corpus
-- :length = 1000   how much of its value to use; 4 is a date's year
-- :word = ''       a lemma, if not all
-- :pos = ''        n, v, a or r, if not all
-- :percent = 0     the least confidence of a saved tag
WITH parts AS MATERIALIZED (
    SELECT d.document_id, COALESCE(substr(trim(m.value), 1, :length), d.corpus) AS part
    FROM v_documents d
    LEFT JOIN document_metadata m ON m.document_id = d.document_id AND m.field = :field
    WHERE (:field = '' OR trim(m.value) <> '')
      AND (:corpora = '' OR replace(:corpora, '<' || d.corpus || '>', '') <> :corpora)
),
counted AS MATERIALIZED (
    SELECT p.part, t.sense_id, COUNT(*) AS uses
    -- SQLite keeps the order of a CROSS JOIN, and so reads the tags as they lie on the disk.
    FROM parts p CROSS JOIN sentences s CROSS JOIN word_senses t
    WHERE s.document_id = p.document_id AND t.sentence_id = s.id
      AND COALESCE(t.confidence, 1) * 100 >= :percent
      AND (:word = '' OR t.sense_id IN (SELECT sense_id FROM v_senses WHERE lemma = :word))
    GROUP BY t.sense_id, p.part
)
SELECT c.part, e.sense_key, e.lemma, e.pos, e.definition, c.uses
FROM counted c
JOIN v_senses e ON e.sense_id = c.sense_id
WHERE :pos IN ('', e.pos)
ORDER BY e.sense_key, c.part
