-- One row per experiment, contrast, seed and question that both arms were asked: the points of each
-- arm under the chosen method. An arm with several draws gets their mean. `toss_variance` is the
-- variance that the difference would have if a coin decided each draw's point.
CREATE OR REPLACE MACRO compared_questions(chosen_method) AS TABLE
WITH arm_questions AS (
    SELECT
        step_id, seed, arm, example_pair_id, asked_pair_id,
        avg(points_for(rank)) AS points, count(*) AS draws
    FROM experiment_ranks
    WHERE method = chosen_method
    GROUP BY step_id, seed, arm, example_pair_id, asked_pair_id
)

SELECT
    experiments.step_id,
    contrasts.arm,
    contrasts.against,
    contrasts.is_decisive,
    own.seed,
    own.example_pair_id,
    own.asked_pair_id,
    own.points AS arm_points,
    other.points AS against_points,
    0.25 / own.draws + 0.25 / other.draws AS toss_variance
FROM experiments
INNER JOIN experiment_contrasts AS contrasts ON experiments.experiment = contrasts.experiment
INNER JOIN arm_questions AS own ON experiments.step_id = own.step_id AND contrasts.arm = own.arm
INNER JOIN arm_questions AS other
    ON
        own.step_id = other.step_id
        AND contrasts.against = other.arm
        AND own.seed = other.seed
        AND own.asked_pair_id = other.asked_pair_id
        AND own.example_pair_id IS NOT DISTINCT FROM other.example_pair_id;
