-- One row per model, pair set and test of `negation_tests`, under 3cosadd. An experiment has a row
-- once it has been run.
-- The verdict is "too little data" if there are fewer than ten pairs, or if the model has the words
-- for fewer than half of the questions.
-- caveat: Why a supported claim says nothing about the offset; otherwise NULL.
CREATE OR REPLACE VIEW negation_findings AS
WITH runs AS (
    SELECT
        asked.model, asked.pair_set, steps.is_generated,
        NOT lacks_the_words(asked.answered, asked.questions) AS has_the_words
    FROM analogy_runs AS asked
    INNER JOIN steps ON asked.step_id = steps.step_id
    WHERE asked.method = paper_method()
),

-- Where the answer is nearly always the rarer word, the smaller frequency is the same test again.
sets_with_rarer_words AS (
    SELECT pair_set
    FROM pair_frequencies
    GROUP BY pair_set
    HAVING 10 * count(*) FILTER (word_occurrences < answer_occurrences) > count(*)
),

due AS (
    SELECT runs.*, tests.*, NULL::VARCHAR AS hypothesis
    FROM runs
    CROSS JOIN negation_tests AS tests
    WHERE
        tests.predictor NOT IN (SELECT contrasts.experiment FROM experiment_contrasts AS contrasts)
        AND (
            tests.predictor <> 'smaller frequency'
            OR runs.pair_set IN (SELECT rarer.pair_set FROM sets_with_rarer_words AS rarer)
        )
    UNION ALL BY NAME
    -- An experiment treats only pairs whose words the model has.
    SELECT
        experiments.model, experiments.pair_set, steps.is_generated, TRUE AS has_the_words,
        tests.*, experiments.hypothesis
    FROM experiments
    INNER JOIN steps ON experiments.step_id = steps.step_id
    INNER JOIN negation_tests AS tests ON experiments.experiment = tests.predictor
),

-- With too little data, `verdict` is given no lower end, and says so.
estimates AS MATERIALIZED (
    SELECT *, CASE WHEN has_enough THEN estimate_low END AS judged_low FROM negation_estimates
),

judged AS (
    SELECT
        due.*,
        own.estimate,
        own.estimate_low,
        own.estimate_high,
        verdict(
            CASE WHEN due.has_the_words THEN own.judged_low END, own.estimate_high, due.threshold
        ) AS verdict,
        noise.estimate AS placebo,
        verdict(
            CASE WHEN due.has_the_words THEN noise.judged_low END,
            noise.estimate_high,
            due.threshold
        ) AS placebo_verdict
    FROM due
    LEFT JOIN estimates AS own
        ON
            due.model = own.model AND due.pair_set = own.pair_set AND due.predictor = own.predictor
            AND due.hypothesis IS NOT DISTINCT FROM own.hypothesis AND own.method = paper_method()
    LEFT JOIN estimates AS noise
        ON
            due.model = noise.model AND due.pair_set = noise.pair_set
            AND due.predictor = noise.predictor
            AND due.hypothesis IS NOT DISTINCT FROM noise.hypothesis AND noise.method = 'placebo'
),

published_estimates AS (
    SELECT
        'negation' AS pair_set,
        'intersection, top 30' AS predictor,
        defined(corr(score_sum, intersection)) AS estimate
    FROM published_entanglement
)

SELECT
    judged.claim_number,
    judged.test_number,
    concat_ws(' ', judged.claim, judged.hypothesis) AS claim,
    judged.model,
    judged.pair_set,
    judged.measure,
    judged.estimate,
    judged.estimate_low,
    judged.estimate_high,
    paper.estimate AS published,
    judged.threshold,
    judged.verdict,
    judged.is_generated,
    judged.placebo,
    CASE WHEN judged.placebo IS NOT NULL THEN judged.placebo_verdict END AS placebo_verdict,
    CASE
        WHEN judged.verdict <> 'supported' THEN NULL
        WHEN
            bool_or(judged.predictor = 'gain' AND judged.verdict <> 'supported')
                OVER (PARTITION BY judged.model, judged.pair_set)
            THEN 'the offset shows no gain'
        WHEN judged.placebo_verdict = 'supported' THEN 'the placebo passes too'
    END AS caveat,
    CASE WHEN paper.estimate IS NOT NULL THEN 'computed from its Table 5' END AS published_from
FROM judged
LEFT JOIN published_estimates AS paper
    ON judged.pair_set = paper.pair_set AND judged.predictor = paper.predictor;
