-- One row per model, method and pair set: how the frequency-matched intersection, as a share of its
-- ceiling, goes with the score sums. Only pairs with samples of 30 or more count.
-- @result
CREATE OR REPLACE VIEW matched_correlations AS
WITH matched_scores AS (
    SELECT [model, method, pair_set] AS grouping_key, share_of_ceiling AS x, score_sum AS y
    FROM diagnoses
    WHERE sample_size >= 30
)

SELECT
    grouping_key[1] AS model,
    grouping_key[2] AS method,
    grouping_key[3] AS pair_set,
    pairs,
    spearman,
    correlation_bound(spearman, -spearman_margin(spearman, pairs)) AS spearman_low,
    correlation_bound(spearman, spearman_margin(spearman, pairs)) AS spearman_high
FROM correlations('matched_scores');
