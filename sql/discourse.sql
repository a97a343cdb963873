-- How often a repeated word keeps its sense, by how many sentences back it was last used.
WITH reaches (reach, sentences_back) AS (
    VALUES (1000, 'anywhere'), (10, '< 10'), (3, '< 3'), (2, '< 2')
)
SELECT sentences_back, pos,
       SUM(CASE WHEN same THEN count ELSE 0 END) AS same,
       SUM(CASE WHEN same THEN 0 ELSE count END) AS different,
       ROUND(100.0 * SUM(CASE WHEN same THEN count ELSE 0 END) / SUM(count), 1) AS percent_same
FROM reaches
JOIN discourse_counts ON distance < reach
GROUP BY reach, sentences_back, pos
ORDER BY reach DESC, pos
