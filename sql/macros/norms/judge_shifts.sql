-- How a figure changes, to first order, when one judge's judgments of one stimulus are left out
-- (`shift`), and which part of the figure those judgments are (`share`). Takes the name of a table
-- with the columns of `pair_influences` and `term`, a number for each study, relation and figure.
-- Loaded counts name no judges, and give no rows.
CREATE OR REPLACE MACRO judge_shifts(influences) AS TABLE
WITH by_batch AS (
    SELECT
        pairs.term,
        stimulus_key,
        votes.step_id,
        votes.subject,
        -- The root includes the jackknife's factor (n - 1) / n, so squared shifts can be added up.
        -- A pair with a single judge is left out together with that judge.
        sum(
            CASE
                WHEN pairs.out_of > 1
                    THEN
                        pairs.slope * (pairs.relevancy_share - votes.acceptance)
                        / sqrt(pairs.out_of * (pairs.out_of - 1))
                ELSE -pairs.influence
            END
        ) AS shift,
        sum(1 / pairs.out_of / pairs.pairs) AS share
    FROM counted_judgments AS votes
    INNER JOIN query_table(influences) AS pairs USING (study, relation, stimulus_key, target_key)
    GROUP BY pairs.term, stimulus_key, votes.step_id, votes.subject
)

SELECT term, stimulus_key, judge, shift, share
FROM by_batch
INNER JOIN judges USING (step_id, subject);
