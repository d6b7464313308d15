-- One row per model, method and pair: the points that it earns in each of its two roles.
-- questions: How many questions ask for this pair.
-- @order model, method, pair_set, as_question DESC, pair_id
-- @result
CREATE OR REPLACE VIEW score_sums AS
WITH asked AS (
    SELECT
        model,
        method,
        asked_pair_id AS pair_id,
        sum(points_for(rank)) AS points,
        count(*) AS questions,
        count(*) FILTER (is_answered) AS answered
    FROM analogy_ranks
    GROUP BY model, method, asked_pair_id
),

given AS (
    SELECT model, method, example_pair_id AS pair_id, sum(points_for(rank)) AS points
    FROM analogy_ranks
    WHERE example_pair_id IS NOT NULL
    GROUP BY model, method, example_pair_id
)

SELECT
    coalesce(asked.model, given.model) AS model,
    coalesce(asked.method, given.method) AS method,
    pairs.pair_set,
    pairs.word,
    pairs.answer,
    asked.points AS as_question,
    given.points AS as_example,
    coalesce(asked.questions, 0) AS questions,
    coalesce(asked.answered, 0) AS answered,
    pairs.pair_id
FROM asked
FULL JOIN given
    ON asked.model = given.model AND asked.method = given.method AND asked.pair_id = given.pair_id
INNER JOIN word_pairs AS pairs ON coalesce(asked.pair_id, given.pair_id) = pairs.pair_id;
