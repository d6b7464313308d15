-- One row per model, method and pair set: its score, with an interval from a jackknife over pairs.
-- accuracy: The share of all questions with D first; NULL if none could be answered.
-- accuracy_answered: The share with D first, among the questions that the model has the words for.
-- points_answered: Points per question that the model has the words for.
-- baseline: The mean points of the method `neighbour`, which ignores the example. A useful method
--     scores higher.
-- @order pair_set, method, model
-- @result
CREATE OR REPLACE VIEW analogy_scores AS
WITH question_points AS (
    SELECT step_id AS grouping_key, example_pair_id, asked_pair_id, points_for(rank) AS figure
    FROM analogy_ranks
),

scored AS (
    SELECT
        runs.model,
        runs.method,
        runs.pair_set,
        runs.answered,
        runs.correct,
        means.questions,
        score_if_answered(means.mean, runs.answered) AS mean_points,
        CASE
            WHEN runs.answered > 0 AND means.variance IS NOT NULL
                THEN share_interval(means.mean, means.variance, means.pairs)
        END AS bounds
    FROM analogy_runs AS runs
    INNER JOIN means_by_pair('question_points') AS means ON runs.step_id = means.grouping_key
)

SELECT
    model,
    method,
    pair_set,
    questions,
    answered,
    mean_points,
    defined(bounds['low']) AS mean_points_low,
    defined(bounds['high']) AS mean_points_high,
    max(mean_points) FILTER (method = 'neighbour') OVER (PARTITION BY model, pair_set) AS baseline,
    score_if_answered(correct / questions, answered) AS accuracy,
    correct / nullif(answered, 0) AS accuracy_answered,
    mean_points * questions / answered AS points_answered,
    answered / questions AS coverage,
    CASE WHEN lacks_the_words(answered, questions) THEN 'lacks the words: see coverage' END
        AS caveat
FROM scored;
