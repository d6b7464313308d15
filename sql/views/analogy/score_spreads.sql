-- One row per model, method and pair set: how much more the asked pair matters than the example.
-- The interval comes from a jackknife of the log of the ratio, over pairs.
-- question_sd: The standard deviation of `as_question`.
-- example_sd: The standard deviation of `as_example`.
-- ratio: `question_sd` divided by `example_sd`.
-- @result
CREATE OR REPLACE VIEW score_spreads AS
-- For the jackknife: each pair, with the variances of all the other pairs.
WITH without_each_pair AS (
    SELECT
        model,
        method,
        pair_set,
        as_question,
        as_example,
        var_samp(as_question) OVER other_pairs AS question_variance,
        var_samp(as_example) OVER other_pairs AS example_variance
    FROM score_sums
    WHERE answered > 0 AND as_example IS NOT NULL
    WINDOW other_pairs AS (
        PARTITION BY model, method, pair_set ORDER BY pair_id
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE CURRENT ROW
    )
),

log_ratios AS (
    SELECT
        *,
        least(question_variance, example_variance) > 1e-9 AS both_vary,
        -- Half the log of a ratio of variances is the log of the ratio of standard deviations.
        CASE WHEN both_vary THEN ln(question_variance / example_variance) / 2 END AS log_ratio
    FROM without_each_pair
),

spreads AS (
    SELECT
        model,
        method,
        pair_set,
        count(*) AS pairs,
        defined(stddev_samp(as_question)) AS question_sd,
        defined(stddev_samp(as_example)) AS example_sd,
        jackknife_margin(log_ratio) AS margin
    FROM log_ratios
    GROUP BY model, method, pair_set
)

SELECT
    model,
    method,
    pair_set,
    pairs,
    question_sd,
    example_sd,
    question_sd / nullif(example_sd, 0) AS ratio,
    defined(ratio * exp(-margin)) AS ratio_low,
    defined(ratio * exp(margin)) AS ratio_high
FROM spreads;
