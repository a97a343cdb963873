-- The stored senses of a verb. Within each, the nouns that its cue shares come first.
SELECT sense, cue, noun, weight, cue_weight
FROM v_verb_clusters
WHERE verb = :verb
ORDER BY sense, weight * cue_weight DESC, weight DESC, noun
