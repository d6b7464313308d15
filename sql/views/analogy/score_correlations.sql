-- One row per model, method, pair set and predictor: how it goes with the pairs' score sums.
-- Intervals are on Fisher's scale, with Bonett and Wright's variance for Spearman's.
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

predictors AS (
    SELECT
        [
            model, method, pair_set,
            unnest([
                'answer frequency', 'smaller frequency', 'intersection, top 30',
                'intersection given frequency'
            ])
        ] AS grouping_key,
        unnest([
            answer_occurrences,
            least(word_occurrences, answer_occurrences),
            CASE WHEN answer_rank <= 30 THEN intersection END,
            intersection_residual
        ]) AS x,
        unnest([score_sum, score_sum, score_sum, score_residual]) AS y
    FROM (
        SELECT
            *,
            defined(intersection - log_frequency * regr_slope(intersection, log_frequency) OVER run)
                AS intersection_residual,
            defined(score_sum - log_frequency * regr_slope(score_sum, log_frequency) OVER run)
                AS score_residual
        FROM scored
        WINDOW run AS (PARTITION BY model, method, pair_set)
    )
),

estimates AS (
    SELECT
        grouping_key,
        pairs,
        grouping_key[4] LIKE 'intersection%' AS is_pearson,
        CASE WHEN is_pearson THEN pearson ELSE spearman END AS correlation,
        pairs - CASE WHEN grouping_key[4] LIKE '%given%' THEN 4 ELSE 3 END AS freedom,
        CASE
            WHEN NOT is_pearson THEN spearman_margin(spearman, pairs)
            WHEN freedom > 0 THEN 1.959964 / sqrt(freedom)
        END AS margin
    FROM correlations('predictors')
)

SELECT
    grouping_key[1] AS model,
    grouping_key[2] AS method,
    grouping_key[3] AS pair_set,
    grouping_key[4] AS predictor,
    pairs,
    correlation,
    correlation_bound(correlation, -margin) AS correlation_low,
    correlation_bound(correlation, margin) AS correlation_high
FROM estimates;
