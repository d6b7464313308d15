-- One row per pair set found in the corpus: how much it differs from a plain list of the commonest
-- words.
-- pairs: How many pairs the set has.
-- passed_over: How many of the N commonest words are not in the set, where N is `pairs`. The table
--     `passed_over` says why.
-- @result
CREATE OR REPLACE VIEW pair_selection AS
WITH sizes AS (
    SELECT pair_sets.pair_set, count(word_pairs.pair_id) AS pairs
    FROM pair_sets
    LEFT JOIN word_pairs ON pair_sets.pair_set = word_pairs.pair_set
    WHERE pair_sets.origin = 'corpus'
    GROUP BY pair_sets.pair_set
)

SELECT sizes.pair_set, sizes.pairs, count(passed.word) AS passed_over
FROM sizes
LEFT JOIN passed_over AS passed
    ON sizes.pair_set = passed.pair_set AND sizes.pairs >= passed.word_rank
GROUP BY sizes.pair_set, sizes.pairs;
