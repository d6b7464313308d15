-- The rows of `flag_outcomes`, from the name of a table with the columns of `diagnoses`.
CREATE OR REPLACE MACRO flag_outcomes_of(outcomes) AS TABLE
SELECT
    model,
    method,
    pair_set,
    flag,
    count(*) FILTER (is_raised) AS flagged,
    count(*) FILTER (is_raised AND outcome = 'fails') AS flagged_failing,
    count(*) FILTER (NOT is_raised) AS unflagged,
    count(*) FILTER (NOT is_raised AND outcome = 'fails') AS unflagged_failing
FROM flags_of(outcomes)
GROUP BY model, method, pair_set, flag;
