-- One row per two models, method and pair set: which model is better on the questions that both can
-- answer. Any two models appear once, in order of name.
-- The interval comes from a jackknife over pairs, and is NULL with fewer than five pairs.
-- other_model: The model that it is compared with.
-- questions: How many questions both can answer.
-- difference: The model's mean points minus the other's.
-- better: The better model; NULL unless the interval excludes 0.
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
        own.points - other.points AS figure
    FROM answered AS own
    INNER JOIN answered AS other
        ON own.question_id = other.question_id AND own.method = other.method
    WHERE own.model < other.model
),

means AS (
    SELECT *, CASE WHEN pairs >= 5 THEN t_critical(pairs - 1) * sqrt(variance) END AS margin
    FROM means_by_pair('question_gaps')
)

SELECT
    own.model,
    other.model AS other_model,
    own.method,
    own.pair_set,
    means.questions,
    means.mean AS difference,
    defined(clamped(means.mean - means.margin, -1, 1)) AS difference_low,
    defined(clamped(means.mean + means.margin, -1, 1)) AS difference_high,
    CASE WHEN difference_low > 0 THEN own.model WHEN difference_high < 0 THEN other.model END
        AS better
FROM analogy_runs AS own
INNER JOIN analogy_runs AS other ON own.method = other.method AND own.pair_set = other.pair_set
INNER JOIN means ON combined_id(own.step_id, other.step_id) = means.grouping_key;
