-- The verb-noun pairs with the highest mutual information, above a floor of frequency.
-- :min_count = 5   leave out pairs seen less often
-- :limit = 20      how many rows
SELECT verb, noun, count, mi, log_dice
FROM v_cooccurrences
WHERE count >= :min_count
ORDER BY mi DESC, verb, noun
LIMIT :limit
