-- One row per pair chosen for Experiment 2. The design was stored when the relevancy sheets were
-- written, or was loaded from a `stratum` column.
-- @result
CREATE OR REPLACE VIEW sampled_pairs AS
WITH designed AS (
    SELECT study, relation, stimulus_key, target_key, stratum, inclusion_probability
    FROM pair_design
)

SELECT study, relation, stimulus, target, stratum, inclusion_probability
FROM spelled_out('designed');
