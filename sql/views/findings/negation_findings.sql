-- One row per model, pair set and test of a claim by Kikuchi, Hara and Suzuki, under 3cosadd.
-- The verdict is "too little data" if there are fewer than ten pairs, or if the model has the words
-- for fewer than half of the questions.
CREATE OR REPLACE VIEW negation_findings AS
WITH claims AS (
    SELECT *
    FROM (
        VALUES
            (
                1, 1, 'spread', 2, 'The pair asked matters far more than the example',
                'SD of score sums, as question over as example'
            ),
            (
                2, 2, 'answer frequency', 0, 'Pairs with a frequent answer score higher',
                'Spearman of answer frequency and score'
            ),
            (
                2, 3, 'smaller frequency', 0, 'Pairs with two frequent words score higher',
                'Spearman of the smaller frequency and score'
            ),
            (
                3, 4, 'intersection, top 30', 0, 'Shared contexts go with a higher score',
                'Pearson of intersection and score, 30 most frequent answers'
            ),
            (
                3, 5, 'intersection given frequency', 0, 'Shared contexts matter beyond frequency',
                'Partial correlation of intersection and score, given log frequency'
            )
    ) AS listed (claim_number, test_number, predictor, threshold, claim, measure)
),

estimates AS (
    SELECT
        model, method, pair_set, pairs, 'spread' AS predictor,
        ratio AS estimate, ratio_low AS low, ratio_high AS high
    FROM score_spreads
    UNION ALL
    SELECT
        model, method, pair_set, pairs, predictor,
        correlation AS estimate, correlation_low AS low, correlation_high AS high
    FROM score_correlations
),

runs AS (
    SELECT
        asked.model, asked.method, asked.pair_set, steps.is_generated,
        NOT lacks_the_words(asked.answered, asked.questions) AS has_the_words
    FROM analogy_runs AS asked
    INNER JOIN steps ON asked.step_id = steps.step_id
    WHERE asked.method = paper_method()
),

published_estimates AS (
    SELECT
        'negation' AS pair_set,
        'intersection, top 30' AS predictor,
        defined(corr(score_sum, intersection)) AS estimate
    FROM published_entanglement
)

SELECT
    claims.claim_number,
    claims.test_number,
    claims.claim,
    runs.model,
    runs.pair_set,
    claims.measure,
    estimates.estimate,
    estimates.low AS estimate_low,
    estimates.high AS estimate_high,
    paper.estimate AS published,
    claims.threshold::DOUBLE AS threshold,
    -- With too little data, `verdict` is given no lower end, and says so.
    verdict(
        CASE
            WHEN is_enough_for_verdict(estimates.pairs) AND runs.has_the_words THEN estimates.low
        END,
        estimates.high,
        claims.threshold
    ) AS verdict,
    runs.is_generated
FROM runs
CROSS JOIN claims
LEFT JOIN estimates
    ON
        runs.model = estimates.model
        AND runs.method = estimates.method
        AND runs.pair_set = estimates.pair_set
        AND claims.predictor = estimates.predictor
LEFT JOIN published_estimates AS paper
    ON runs.pair_set = paper.pair_set AND claims.predictor = paper.predictor;
