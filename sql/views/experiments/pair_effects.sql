-- One row per experiment, contrast and pair: how much more the pair scores in one arm than in
-- another, under 3cosadd. The interval treats the seed as the unit, and is NULL with one seed.
-- seeds: How many times the experiment was repeated.
-- questions: How many questions ask for the pair, in one seed and draw.
-- arm_points: The pair's mean points in `arm`, over all seeds.
-- against_points: The same in `against`.
-- estimate: `arm_points` minus `against_points`.
-- is_decisive: Whether the experiment's verdict rests on this contrast.
-- @order step_id, is_decisive DESC, arm, against, pair_id
-- @result
CREATE OR REPLACE VIEW pair_effects AS
WITH by_seed AS (
    SELECT
        step_id, arm, against, asked_pair_id AS pair_id, count(*) AS questions,
        avg(arm_points) AS arm_points, avg(against_points) AS against_points
    FROM compared_questions(paper_method())
    GROUP BY step_id, arm, against, asked_pair_id, seed
),

means AS (
    SELECT
        step_id, arm, against, pair_id, count(*) AS seeds, max(questions) AS questions,
        avg(arm_points) AS arm_points, avg(against_points) AS against_points,
        t_critical(count(*) - 1)
        * sqrt((var_samp(arm_points - against_points) + 1e-4) / count(*)) AS margin
    FROM by_seed
    GROUP BY step_id, arm, against, pair_id
)

SELECT
    experiments.experiment,
    experiments.hypothesis,
    experiments.model,
    experiments.pair_set,
    pairs.word,
    pairs.answer,
    means.arm,
    means.against,
    means.seeds,
    means.questions,
    means.arm_points,
    means.against_points,
    defined(means.arm_points - means.against_points) AS estimate,
    defined(clamped(estimate - means.margin, -1, 1)) AS estimate_low,
    defined(clamped(estimate + means.margin, -1, 1)) AS estimate_high,
    verdict(estimate_low, estimate_high, 0) AS verdict,
    contrasts.is_decisive,
    means.pair_id,
    means.step_id
FROM means
INNER JOIN experiments ON means.step_id = experiments.step_id
INNER JOIN experiment_contrasts AS contrasts
    ON
        experiments.experiment = contrasts.experiment
        AND means.arm = contrasts.arm
        AND means.against = contrasts.against
INNER JOIN word_pairs AS pairs ON means.pair_id = pairs.pair_id;
