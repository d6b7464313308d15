-- One row per model, method, pair set and predictor: how the predictor correlates with the pairs'
-- score sums. The interval is Fisher's or the jackknife's, whichever is wider. It is NULL if all
-- pairs but one have the same score.
-- predictor: "answer frequency" or "smaller frequency" (Spearman); "intersection, top 30" (Pearson,
--     over the 30 most frequent answers); "intersection given frequency" (the partial correlation
--     of ranks, given the ranks of both words' frequencies and their squares); or "intersection
--     given frequency, top 30" (the same, over those 30).
-- correlation: Its correlation with the score sum, over the pairs that the model can answer.
-- @result
CREATE OR REPLACE VIEW score_correlations AS
WITH scored AS MATERIALIZED (
    SELECT
        model, method, pair_set, pair_id, score_sum, intersection, word_occurrences,
        answer_occurrences, answer_rank <= 30 AS is_top_30
    FROM entanglement
    WHERE score_sum IS NOT NULL AND intersection IS NOT NULL
),

frequencies AS (
    SELECT
        [model, method, pair_set, 'answer frequency'] AS grouping_key,
        answer_occurrences AS x,
        score_sum AS y
    FROM scored
    UNION ALL
    SELECT
        [model, method, pair_set, 'smaller frequency'] AS grouping_key,
        least(word_occurrences, answer_occurrences) AS x,
        score_sum AS y
    FROM scored
),

given_frequency AS MATERIALIZED (
    SELECT
        [scored.model, scored.method, scored.pair_set, listed.predictor] AS grouping_key,
        scored.pair_id AS unit_id,
        scored.intersection AS x,
        scored.score_sum AS y,
        scored.word_occurrences AS first_control,
        scored.answer_occurrences AS second_control
    FROM scored
    CROSS JOIN (
        VALUES
            ('intersection given frequency', TRUE),
            ('intersection given frequency, top 30', FALSE)
    ) AS listed (predictor, takes_all_pairs)
    WHERE listed.takes_all_pairs OR scored.is_top_30
),

predictors AS MATERIALIZED (
    SELECT grouping_key, x_rank AS x, y_rank AS y, TRUE AS is_ranked, 0 AS covariates
    FROM with_ranks('frequencies')
    UNION ALL
    SELECT
        [model, method, pair_set, 'intersection, top 30'] AS grouping_key,
        intersection AS x, score_sum AS y, FALSE AS is_ranked, 0 AS covariates
    FROM scored
    WHERE is_top_30
    UNION ALL
    SELECT grouping_key, x, y, is_ranked, covariates
    FROM rank_residuals('given_frequency')
)

SELECT
    grouping_key[1] AS model,
    grouping_key[2] AS method,
    grouping_key[3] AS pair_set,
    grouping_key[4] AS predictor,
    pairs,
    correlation,
    correlation_low,
    correlation_high
FROM correlation_intervals('predictors');
