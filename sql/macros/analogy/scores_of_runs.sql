-- The rows of `analogy_scores`, without the columns about candidates. `findings` reads these,
-- because a join to `run_candidates` inside that large query often crashes DuckDB 1.4.2.
CREATE OR REPLACE MACRO scores_of_runs() AS TABLE
WITH question_points AS (
    SELECT step_id AS grouping_key, example_pair_id, asked_pair_id, points_for(rank) AS figure
    FROM analogy_ranks
),

neighbour_points AS (
    SELECT model, asked_pair_id, points_for(rank) AS points
    FROM analogy_ranks
    WHERE method = 'neighbour' AND is_answered
),

question_gains AS (
    SELECT
        own.step_id AS grouping_key,
        own.example_pair_id,
        own.asked_pair_id,
        points_for(own.rank) - neighbour.points AS figure
    FROM analogy_ranks AS own
    INNER JOIN neighbour_points AS neighbour
        ON own.model = neighbour.model AND own.asked_pair_id = neighbour.asked_pair_id
    WHERE own.method <> 'neighbour' AND own.is_answered
),

rank_summaries AS (
    SELECT
        step_id,
        count(rank) > 0 AND count(honest_rank) = 0 AS lacks_honest_ranks,
        CASE WHEN NOT lacks_honest_ranks THEN avg(points_for(honest_rank)) END AS honest_points,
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
        mean_points * means.questions / runs.answered AS points_answered,
        score_margin(means.mean, means.variance, means.pairs) AS margin_below,
        score_margin(1 - means.mean, means.variance, means.pairs) AS margin_above,
        gains.mean AS gain,
        difference_margin(gains.variance, gains.pairs, points_answered - gain / 2) AS gain_margin,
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
    defined(mean_points - margin_below) AS mean_points_low,
    defined(mean_points + margin_above) AS mean_points_high,
    max(mean_points) FILTER (method = 'neighbour') OVER (PARTITION BY model, pair_set) AS baseline,
    score_if_answered(correct / questions, answered) AS accuracy,
    correct / nullif(answered, 0) AS accuracy_answered,
    points_answered,
    answered / questions AS coverage,
    CASE WHEN lacks_the_words(answered, questions) THEN 'lacks the words: see coverage' END
        AS caveat,
    gain,
    difference_bound(gain, -gain_margin) AS gain_low,
    difference_bound(gain, gain_margin) AS gain_high,
    score_if_answered(honest_points, answered) AS honest_points,
    median_rank
FROM scored;
