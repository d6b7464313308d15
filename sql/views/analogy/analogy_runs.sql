-- One row per model, method and pair set that has been asked.
-- correct: How many questions have D first.
CREATE OR REPLACE VIEW analogy_runs AS
SELECT
    model,
    method,
    pair_set,
    count(*) AS questions,
    count(*) FILTER (is_answered) AS answered,
    count(*) FILTER (rank = 1) AS correct,
    step_id
FROM analogy_ranks
GROUP BY step_id, model, method, pair_set;
