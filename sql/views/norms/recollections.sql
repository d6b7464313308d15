-- One row per study, relation and pair of Experiment 1, from raw responses or loaded counts.
-- weight: How many different subjects wrote the target for the stimulus.
-- out_of: How many subjects were given the stimulus.
-- @order study, relation, stimulus, weight DESC
-- @result
CREATE OR REPLACE VIEW recollections AS
WITH weighted AS (
    SELECT study, relation, stimulus_key, target_key, weight, out_of FROM recollection_weights
)

SELECT study, relation, stimulus, target, weight, out_of FROM spelled_out('weighted');
