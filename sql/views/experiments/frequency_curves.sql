-- One row per frequency experiment, group of pairs and arm: their mean score. Rarer answers have
-- fewer arms, so a group holds the pairs that have a sample of a given size, and all its arms have
-- the same pairs.
-- largest_sample: The sample size that all pairs of the group have.
-- occurrences: The median number of occurrences that the answers were learnt from.
-- @order step_id, largest_sample, occurrences
-- @result
CREATE OR REPLACE VIEW frequency_curves AS
WITH arms AS MATERIALIZED (
    SELECT * FROM experiment_means
    WHERE experiment = 'frequency'
)

SELECT
    arms.model,
    arms.pair_set,
    members.occurrences AS largest_sample,
    count(*) AS pairs,
    arms.arm,
    median(arms.occurrences) AS occurrences,
    defined(avg(arms.mean_points)) AS mean_points,
    step_id
FROM arms AS members
INNER JOIN arms USING (step_id, pair_id)
WHERE members.arm <> 'rest' AND (arms.arm = 'rest' OR members.occurrences >= arms.occurrences)
GROUP BY step_id, arms.model, arms.pair_set, members.occurrences, arms.arm;
