-- One row per two models, method and pair set: which model is better on the questions that both can
-- answer. Any two models appear once, in order of name.
-- The interval comes from a jackknife over pairs, and is NULL with fewer than five pairs.
-- other_model: The model that it is compared with.
-- questions: How many questions both can answer.
-- difference: The model's mean points minus the other's.
-- better: The better model; NULL unless the interval excludes 0, and both ranked the same words.
-- candidates: How many words competed in the model.
-- other_candidates: How many words competed in the other.
-- caveat: A warning if the two ranked different words, even if as many; otherwise NULL.
-- @result
CREATE OR REPLACE VIEW model_differences AS
WITH answered AS (
    SELECT
        step_id, model, method, question_id, example_pair_id, asked_pair_id,
        points_for(rank) AS points
    FROM analogy_ranks
    WHERE is_answered
),

question_gaps AS (
    SELECT
        combined_id(own.step_id, other.step_id) AS grouping_key,
        own.example_pair_id,
        own.asked_pair_id,
        own.points - other.points AS figure,
        (own.points + other.points) / 2 AS level
    FROM answered AS own
    INNER JOIN answered AS other
        ON own.question_id = other.question_id AND own.method = other.method
    WHERE own.model < other.model
),

levels AS (
    SELECT grouping_key, avg(level) AS level
    FROM question_gaps
    GROUP BY grouping_key
),

means AS (
    SELECT
        gaps.grouping_key,
        gaps.questions,
        gaps.mean,
        difference_margin(gaps.variance, gaps.pairs, levels.level) AS margin
    FROM means_by_pair('question_gaps') AS gaps
    INNER JOIN levels ON gaps.grouping_key = levels.grouping_key
)

SELECT
    own.model,
    other.model AS other_model,
    own.method,
    own.pair_set,
    means.questions,
    means.mean AS difference,
    difference_bound(means.mean, -means.margin) AS difference_low,
    difference_bound(means.mean, means.margin) AS difference_high,
    CASE
        WHEN own.candidate_set <> other.candidate_set THEN NULL
        WHEN difference_low > 0 THEN own.model
        WHEN difference_high < 0 THEN other.model
    END AS better,
    own.candidates,
    other.candidates AS other_candidates,
    CASE WHEN own.candidate_set <> other.candidate_set THEN 'different candidates: no winner' END
        AS caveat
FROM run_candidates AS own
INNER JOIN run_candidates AS other ON own.method = other.method AND own.pair_set = other.pair_set
INNER JOIN means ON combined_id(own.step_id, other.step_id) = means.grouping_key;
