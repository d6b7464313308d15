-- The rows of `experiment_effects` under another method. Example: experiment_effects_by('placebo').
CREATE OR REPLACE MACRO experiment_effects_by(chosen_method) AS TABLE
WITH questions AS MATERIALIZED (
    SELECT
        *,
        struct_pack(step_id, arm, against) AS grouping_key,
        arm_points - against_points AS figure
    FROM compared_questions(chosen_method)
),

by_seed AS (
    SELECT
        grouping_key,
        count(DISTINCT asked_pair_id) AS pairs,
        avg(arm_points) AS arm_points,
        avg(against_points) AS against_points
    FROM questions
    GROUP BY grouping_key, seed
),

means AS (
    SELECT
        grouping_key,
        max(pairs) AS pairs,
        count(*) AS seeds,
        avg(arm_points) AS arm_points,
        avg(against_points) AS against_points,
        var_samp(arm_points - against_points) / count(*) AS variance
    FROM by_seed
    GROUP BY grouping_key
),

effects AS (
    SELECT
        experiments.* EXCLUDE (seeds),
        contrasts.* EXCLUDE (experiment),
        means.pairs,
        means.seeds,
        means.arm_points,
        means.against_points,
        CASE experiments.experiment WHEN 'split' THEN 'seed' ELSE 'pair' END AS unit,
        CASE unit
            WHEN 'seed' THEN t_critical(means.seeds - 1) * sqrt(means.variance)
            ELSE t_critical(means.pairs - 1) * sqrt(by_pair.variance)
        END AS margin
    FROM experiments
    INNER JOIN experiment_contrasts AS contrasts ON experiments.experiment = contrasts.experiment
    INNER JOIN means
        ON means.grouping_key = struct_pack(experiments.step_id, contrasts.arm, contrasts.against)
    INNER JOIN means_by_pair('questions') AS by_pair ON means.grouping_key = by_pair.grouping_key
)

SELECT
    experiment, hypothesis, model, pair_set, arm, against, pairs, seeds, unit,
    defined(arm_points - against_points) AS estimate,
    defined(estimate - margin) AS estimate_low,
    defined(estimate + margin) AS estimate_high,
    arm_points, against_points, is_decisive, step_id
FROM effects;
