-- Everything that a sense is a kind of, the nearest first.
-- :sense   a sense key, such as tea%1:13:00::
WITH RECURSIVE above (synset_id, steps) AS (
    SELECT synset_id, 0 FROM senses WHERE sense_key = :sense
    UNION
    SELECT k.target_id, steps + 1
    FROM above
    JOIN synset_links k ON k.source_id = above.synset_id
    WHERE k.kind IN ('hypernym', 'instance_of') AND steps < 25  -- the verbs have a cycle
)
SELECT MIN(steps) AS steps, y.name AS synset, y.definition
FROM above
JOIN synsets y ON y.id = above.synset_id
GROUP BY y.name, y.definition
ORDER BY 1, 2
