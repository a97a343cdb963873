-- The nouns that stand within five words of a verb, the most typical first.
SELECT noun, count, mi, log_dice, noun_count
FROM v_cooccurrences
WHERE verb = :verb
ORDER BY log_dice DESC, noun
