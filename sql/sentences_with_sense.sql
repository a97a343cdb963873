-- Sentences in which a word has a given sense.
-- :sense        a sense key
-- :corpus = ''  a corpus, if not all
-- :limit = 20   how many rows
SELECT corpus, document, sentence, text
FROM v_sentences
WHERE :corpus IN ('', corpus) AND sentence_id IN (
    SELECT sentence_id FROM word_senses
    WHERE sense_id = (SELECT id FROM senses WHERE sense_key = :sense)
)
ORDER BY sentence_id
LIMIT :limit
