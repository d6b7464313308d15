-- The gold standard at other thresholds. `relevancy_above` is a share of `out_of`.
-- Example: gold_standard_at(min_recollection := 5, relevancy_above := 0.75).
CREATE OR REPLACE MACRO gold_standard_at(
    min_recollection := gold_min_recollection(), relevancy_above := gold_relevancy_above()
) AS TABLE
WITH gold AS (
    SELECT study, relation, stimulus_key, target_key, basis
    FROM gold_keys_at(min_recollection, relevancy_above)
)

SELECT study, relation, stimulus, target, basis FROM spelled_out('gold');
