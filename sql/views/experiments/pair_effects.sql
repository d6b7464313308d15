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
WITH pair_questions AS (
    SELECT
        struct_pack(step_id, arm, against, is_decisive, asked_pair_id) AS grouping_key,
        seed, arm_points, against_points, toss_variance
    FROM compared_questions(paper_method())
),

effects AS (
    SELECT unnest(grouping_key), seeds, questions, arm_points, against_points, margin  -- noqa: AL03
    FROM effects_by_seed('pair_questions')
)

SELECT
    experiments.experiment,
    experiments.hypothesis,
    experiments.model,
    experiments.pair_set,
    pairs.word,
    pairs.answer,
    effects.arm,
    effects.against,
    effects.seeds,
    effects.questions,
    effects.arm_points,
    effects.against_points,
    defined(effects.arm_points - effects.against_points) AS estimate,
    difference_bound(estimate, -effects.margin) AS estimate_low,
    difference_bound(estimate, effects.margin) AS estimate_high,
    verdict(estimate_low, estimate_high, 0) AS verdict,
    effects.is_decisive,
    pairs.pair_id,
    effects.step_id
FROM effects
INNER JOIN experiments ON effects.step_id = experiments.step_id
INNER JOIN word_pairs AS pairs ON effects.asked_pair_id = pairs.pair_id;
