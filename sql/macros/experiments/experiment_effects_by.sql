-- The rows of `experiment_effects` under another method. Example: experiment_effects_by('placebo').
CREATE OR REPLACE MACRO experiment_effects_by(chosen_method) AS TABLE
WITH contrast_questions AS MATERIALIZED (
    SELECT
        struct_pack(step_id, arm, against, is_decisive) AS grouping_key,
        seed, example_pair_id, asked_pair_id, arm_points, against_points, toss_variance
    FROM compared_questions(chosen_method)
),

-- Sums over seeds are exact, and means would not be. So the division by the seeds comes last.
question_gaps AS (
    SELECT grouping_key, example_pair_id, asked_pair_id, sum(arm_points - against_points) AS figure
    FROM contrast_questions
    GROUP BY grouping_key, example_pair_id, asked_pair_id
),

effects AS (
    SELECT
        unnest(by_seed.grouping_key),  -- noqa: AL03
        by_pair.pairs,
        by_seed.seeds,
        by_seed.arm_points,
        by_seed.against_points,
        by_seed.margin AS seed_margin,
        difference_margin(
            by_pair.variance / by_seed.seeds ** 2,
            by_pair.pairs,
            (by_seed.arm_points + by_seed.against_points) / 2
        ) AS pair_margin
    FROM effects_by_seed('contrast_questions') AS by_seed
    INNER JOIN means_by_pair('question_gaps') AS by_pair
        ON by_seed.grouping_key = by_pair.grouping_key
),

described AS (
    SELECT
        effects.*,
        experiments.experiment,
        experiments.hypothesis,
        experiments.model,
        experiments.pair_set,
        CASE experiments.experiment WHEN 'split' THEN 'seed' ELSE 'pair' END AS unit,
        CASE unit WHEN 'seed' THEN effects.seed_margin ELSE effects.pair_margin END AS margin
    FROM effects
    INNER JOIN experiments ON effects.step_id = experiments.step_id
)

SELECT
    experiment,
    hypothesis,
    model,
    pair_set,
    arm,
    against,
    pairs,
    seeds,
    unit,
    defined(arm_points - against_points) AS estimate,
    difference_bound(estimate, -margin) AS estimate_low,
    difference_bound(estimate, margin) AS estimate_high,
    arm_points,
    against_points,
    is_decisive,
    step_id
FROM described;
