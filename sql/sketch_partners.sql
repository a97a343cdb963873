-- For sketches: the partners of each sense of a word, with the two counts that logDice needs.
-- :word          a lemma
-- :pos = ''      n, v, a or r, if not all
-- :corpora = ''  some corpora, as in <news><novels>, if not all
-- CROSS JOIN fixes SQLite's order of joining, and a plus sign keeps it from using an index.
WITH uses AS MATERIALIZED (
    SELECT sentence_id, position, pos, sense_key
    FROM v_words
    WHERE lemma = :word AND pos IS NOT NULL AND :pos IN ('', pos)
      AND (:corpora = '' OR replace(:corpora, '<' || corpus || '>', '') <> :corpora)
),
pairs AS MATERIALIZED (
    SELECT u.pos, u.sense_key, r.role, r.functor, r.head_position = u.position AS is_head,
           p.lemma AS partner, p.pos AS partner_pos, COUNT(*) AS together,
           MIN(u.sentence_id * 1000000 + u.position) AS first_place
    FROM uses u
    CROSS JOIN relations r
    CROSS JOIN words p
    WHERE r.sentence_id = u.sentence_id AND u.position IN (r.position, r.head_position)
      AND p.sentence_id = r.sentence_id AND p.position = r.position + r.head_position - u.position
      AND p.pos NOT IN ('p', 'm')  -- pronouns and numbers say little
    GROUP BY 6, 7, 1, 2, 3, 4, 5
),
counted AS MATERIALIZED (
    -- A partner is counted in one of its rows, and the last step copies that to the others.
    SELECT *, CASE WHEN ROW_NUMBER() OVER (PARTITION BY partner, partner_pos) = 1 THEN (
        SELECT COUNT(*)
        FROM words w
        WHERE w.lemma = partner AND w.pos = partner_pos AND (
            :corpora = ''
            OR +w.sentence_id IN (
                SELECT sentence_id FROM v_sentences
                WHERE replace(:corpora, '<' || corpus || '>', '') <> :corpora
            )
        )
    ) END AS frequency
    FROM pairs
)
SELECT pos, sense_key, role, functor, is_head, partner, partner_pos, together,
       MAX(frequency) OVER (PARTITION BY partner, partner_pos) AS alone, first_place
FROM counted
