-- One row per model, pair set and test of `negation_tests` that has an estimate, for 3cosadd and
-- for its placebo.
-- predictor: The test's name.
-- has_enough: Whether there are enough pairs for a verdict. A split is judged by its seeds.
CREATE OR REPLACE VIEW negation_estimates AS
WITH effects AS (
    SELECT paper_method() AS method, * FROM experiment_effects
    UNION ALL
    SELECT 'placebo' AS method, * FROM experiment_effects_by('placebo')
),

asked AS (
    SELECT model, method, pair_set, count(DISTINCT asked_pair_id) FILTER (is_answered) AS pairs
    FROM analogy_ranks
    GROUP BY model, method, pair_set
),

estimates AS (
    SELECT
        model, method, pair_set, 'gain' AS predictor, NULL AS hypothesis,
        scores.gain AS estimate, scores.gain_low AS low, scores.gain_high AS high,
        is_enough_for_verdict(asked.pairs) AS has_enough
    FROM scores_of_runs() AS scores
    INNER JOIN asked USING (model, method, pair_set)
    UNION ALL
    SELECT
        model, method, pair_set, 'spread' AS predictor, NULL AS hypothesis,
        ratio AS estimate, ratio_low AS low, ratio_high AS high,
        is_enough_for_verdict(pairs) AS has_enough
    FROM score_spreads
    UNION ALL
    SELECT
        model, method, pair_set, predictor, NULL AS hypothesis,
        correlation AS estimate, correlation_low AS low, correlation_high AS high,
        is_enough_for_verdict(pairs) AS has_enough
    FROM score_correlations
    UNION ALL
    SELECT
        model, method, pair_set, experiment AS predictor, hypothesis,
        estimate, estimate_low AS low, estimate_high AS high,
        unit = 'seed' OR is_enough_for_verdict(pairs) AS has_enough
    FROM effects
    WHERE is_decisive
)

SELECT
    model, method, pair_set, predictor, hypothesis, estimate,
    low AS estimate_low, high AS estimate_high, has_enough
FROM estimates
WHERE method IN (paper_method(), 'placebo');
