-- One row per model, method and pair set: its score, with an interval from a jackknife over pairs.
-- accuracy: The share of all questions with D first; NULL if none could be answered.
-- accuracy_answered: The share with D first, among the questions that the model has the words for.
-- points_answered: Points per question that the model has the words for.
-- baseline: The mean points of the method `neighbour`, which ignores the example. A useful method
--     scores higher.
-- gain: Mean points minus those of `neighbour` for the same pairs, over the questions that the
--     model has the words for. NULL for `neighbour` itself.
-- honest_points: The mean points if A, B and C may be answers too. NULL if release 0.1.0 asked the
--     questions.
-- @order pair_set, method, model
-- @result
CREATE OR REPLACE VIEW analogy_scores AS
WITH question_points AS (
    SELECT step_id AS grouping_key, example_pair_id, asked_pair_id, points_for(rank) AS figure
    FROM analogy_ranks
),

question_gains AS (
    SELECT
        own.step_id AS grouping_key,
        own.example_pair_id,
        own.asked_pair_id,
        points_for(own.rank) - points_for(neighbour.rank) AS figure
    FROM analogy_ranks AS own
    INNER JOIN analogy_ranks AS neighbour
        ON own.model = neighbour.model AND own.asked_pair_id = neighbour.asked_pair_id
    WHERE own.method <> 'neighbour' AND neighbour.method = 'neighbour' AND own.is_answered
),

rank_summaries AS (
    SELECT
        step_id,
        CASE WHEN count(honest_rank) > 0 THEN avg(points_for(honest_rank)) END AS honest_points,
        median(rank) AS median_rank
    FROM analogy_ranks
    GROUP BY step_id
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
        END AS bounds,
        gains.mean AS gain,
        t_critical(gains.pairs - 1) * sqrt(gains.variance) AS margin,
        summaries.honest_points,
        summaries.median_rank
    FROM analogy_runs AS runs
    INNER JOIN means_by_pair('question_points') AS means ON runs.step_id = means.grouping_key
    INNER JOIN rank_summaries AS summaries ON runs.step_id = summaries.step_id
    LEFT JOIN means_by_pair('question_gains') AS gains ON runs.step_id = gains.grouping_key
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
        AS caveat,
    gain,
    defined(gain - margin) AS gain_low,
    defined(gain + margin) AS gain_high,
    honest_points,
    median_rank
FROM scored;
