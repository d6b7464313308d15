-- One row per model, method and pair set: how much more the asked pair matters than the example.
-- The interval is the jackknife of the log ratio over pairs.
-- question_sd: The standard deviation of `as_question`.
-- example_sd: The standard deviation of `as_example`.
-- ratio: The first divided by the second.
-- @result
CREATE OR REPLACE VIEW score_spreads AS
WITH others AS (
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

spreads AS (
    SELECT
        model,
        method,
        pair_set,
        count(*) AS pairs,
        defined(stddev_samp(as_question)) AS question_sd,
        defined(stddev_samp(as_example)) AS example_sd,
        CASE
            WHEN min(least(question_variance, example_variance)) > 1e-9
                THEN
                    t_critical(count(*) - 1) * sqrt((count(*) - 1) * var_pop(
                        ln(greatest(question_variance, 1e-9) / greatest(example_variance, 1e-9)) / 2
                    ))
        END AS margin
    FROM others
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
