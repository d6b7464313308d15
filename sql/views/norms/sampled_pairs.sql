-- One row per pair chosen for Experiment 2: the design that `sheets relevancy` stored, or that a
-- `stratum` column gave.
-- @result
CREATE OR REPLACE VIEW sampled_pairs AS
WITH designed AS (
    SELECT study, relation, stimulus_key, target_key, stratum, inclusion_probability
    FROM pair_design
)

SELECT study, relation, stimulus, target, stratum, inclusion_probability
FROM spelled_out('designed');
