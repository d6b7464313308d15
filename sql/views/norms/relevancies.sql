-- One row per study, relation and pair of Experiment 2, from raw judgments, counts or mean ratings.
-- weight: How many subjects accepted the pair, or its mean rating.
-- out_of: How many subjects judged the pair, or the top of the rating scale.
-- @order study, relation, stimulus, weight DESC
-- @result
CREATE OR REPLACE VIEW relevancies AS
WITH weighted AS (
    SELECT study, relation, stimulus_key, target_key, weight, out_of FROM relevancy_weights
)

SELECT study, relation, stimulus, target, weight, out_of FROM spelled_out('weighted');
