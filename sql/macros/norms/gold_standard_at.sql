-- The gold standard at other thresholds:
-- gold_standard_at(min_recollection := 2, relevancy_above := 0.5), the second a share of `out_of`.
CREATE OR REPLACE MACRO gold_standard_at(min_recollection := 2, relevancy_above := 0.5) AS TABLE
WITH gold AS (
    SELECT study, relation, stimulus_key, target_key, basis
    FROM gold_keys_at(min_recollection, relevancy_above)
)

SELECT study, relation, stimulus, target, basis FROM spelled_out('gold');
