-- One row per model, method, pair set and predictor: how the predictor correlates with the pairs'
-- score sums. Intervals are on Fisher's z scale, with Bonett and Wright's variance for Spearman's
-- correlation.
-- predictor: answer frequency or smaller frequency (Spearman); intersection, top 30 (Pearson); or
--     intersection given frequency (the partial correlation over all pairs, given the log of the
--     answer's frequency).
-- correlation: Its correlation with the score sum, over the pairs that the model can answer.
-- @result
CREATE OR REPLACE VIEW score_correlations AS
WITH scored AS MATERIALIZED (
    SELECT
        model, method, pair_set, score_sum, intersection, answer_rank, word_occurrences,
        answer_occurrences, ln(greatest(answer_occurrences, 1)) AS log_frequency
    FROM entanglement
    WHERE score_sum IS NOT NULL AND intersection IS NOT NULL
),

-- A partial correlation is Pearson's correlation of the residuals of two regressions.
residuals AS (
    SELECT
        model,
        method,
        pair_set,
        answer_rank,
        defined(intersection - log_frequency * regr_slope(intersection, log_frequency) OVER run)
            AS intersection_residual,
        defined(score_sum - log_frequency * regr_slope(score_sum, log_frequency) OVER run)
            AS score_residual
    FROM scored
    WINDOW run AS (PARTITION BY model, method, pair_set)
),

-- Each predictor names its coefficient, how many variables it holds constant, and its x and y.
predictors AS (
    SELECT
        model, method, pair_set,
        'answer frequency' AS predictor, 'spearman' AS coefficient, 0 AS covariates,
        answer_occurrences AS x, score_sum AS y
    FROM scored
    UNION ALL
    SELECT
        model, method, pair_set,
        'smaller frequency' AS predictor, 'spearman' AS coefficient, 0 AS covariates,
        least(word_occurrences, answer_occurrences) AS x, score_sum AS y
    FROM scored
    UNION ALL
    SELECT
        model, method, pair_set,
        'intersection, top 30' AS predictor, 'pearson' AS coefficient, 0 AS covariates,
        intersection AS x, score_sum AS y
    FROM scored
    WHERE answer_rank <= 30
    UNION ALL
    SELECT
        model, method, pair_set,
        'intersection given frequency' AS predictor, 'pearson' AS coefficient, 1 AS covariates,
        intersection_residual AS x, score_residual AS y
    FROM residuals
    UNION ALL
    SELECT
        model, method, pair_set,
        'intersection given frequency, top 30' AS predictor, 'pearson' AS coefficient,
        1 AS covariates, intersection_residual AS x, score_residual AS y
    FROM residuals
    WHERE answer_rank <= 30
),

keyed AS (
    SELECT
        struct_pack(model, method, pair_set, predictor, coefficient, covariates) AS grouping_key,
        x,
        y
    FROM predictors
),

coefficients AS (
    SELECT unnest(grouping_key), pairs, pearson, spearman FROM correlations('keyed')  -- noqa: AL03
),

estimates AS (
    SELECT
        *,
        CASE coefficient WHEN 'pearson' THEN pearson WHEN 'spearman' THEN spearman END
            AS correlation,
        CASE coefficient
            WHEN 'pearson' THEN pearson_margin(pairs, covariates)
            WHEN 'spearman' THEN spearman_margin(spearman, pairs)
        END AS margin
    FROM coefficients
)

SELECT
    model,
    method,
    pair_set,
    predictor,
    pairs,
    correlation,
    correlation_bound(correlation, -margin) AS correlation_low,
    correlation_bound(correlation, margin) AS correlation_high
FROM estimates;
