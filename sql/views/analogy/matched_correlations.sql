-- One row per model, method and pair set: how the pairs' `share_of_ceiling` correlates with their
-- score sums. Only pairs with a sample size of 30 or more count.
-- @result
CREATE OR REPLACE VIEW matched_correlations AS
WITH matched_scores AS (
    SELECT [model, method, pair_set] AS grouping_key, share_of_ceiling AS x, score_sum AS y
    FROM diagnoses
    WHERE sample_size >= rare_word_limit()
),

ranked AS MATERIALIZED (
    SELECT grouping_key, x_rank AS x, y_rank AS y, TRUE AS is_ranked, 0 AS covariates
    FROM with_ranks('matched_scores')
)

SELECT
    grouping_key[1] AS model,
    grouping_key[2] AS method,
    grouping_key[3] AS pair_set,
    pairs,
    correlation AS spearman,
    correlation_low AS spearman_low,
    correlation_high AS spearman_high
FROM correlation_intervals('ranked');
