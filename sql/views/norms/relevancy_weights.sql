-- One row per study, relation and judged pair, with match keys. `relevancies` shows the words.
-- If a batch has several rows for one pair, their mean is used. Batches are added together.
CREATE OR REPLACE VIEW relevancy_weights AS
WITH votes AS (
    SELECT study, relation, stimulus_key, target_key, acceptance AS weight, 1 AS out_of
    FROM counted_judgments
    UNION ALL
    SELECT study, relation, stimulus_key, target_key, avg(weight) AS weight, avg(out_of) AS out_of
    FROM as_judged('loaded_weights')
    WHERE weight_kind = 'relevancy'
    GROUP BY step_id, study, relation, stimulus_key, target_key
)

SELECT
    study, relation, stimulus_key, target_key, defined(sum(weight)) AS weight, sum(out_of) AS out_of
FROM votes
GROUP BY study, relation, stimulus_key, target_key;
