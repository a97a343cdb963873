-- A word's senses, and how often the training data has each.
-- :word   a lemma, such as bank
SELECT sense_key, pos, synset, count, definition
FROM v_senses
WHERE lemma = replace(lower(:word), ' ', '_')
ORDER BY pos, number
