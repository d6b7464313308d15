-- The gold standard at the given thresholds, with match keys. `gold_standard_at` shows the words.
CREATE OR REPLACE MACRO gold_keys_at(min_recollection, relevancy_above) AS TABLE
WITH bases AS (
    SELECT
        study,
        relation,
        count(DISTINCT weight_kind) AS weight_kinds,
        CASE WHEN weight_kinds = 2 THEN 'both' ELSE min(weight_kind) END AS basis
    FROM batches
    GROUP BY study, relation
),

-- One row per pair and threshold that it passes.
passing AS (
    SELECT study, relation, stimulus_key, target_key
    FROM recollection_weights
    WHERE weight >= min_recollection
    UNION ALL
    SELECT study, relation, stimulus_key, target_key
    FROM relevancy_weights
    -- The 1e-9 keeps a weight that equals the threshold from passing by a rounding error.
    WHERE weight > relevancy_above * out_of + 1e-9
)

SELECT passing.study, passing.relation, passing.stimulus_key, passing.target_key, bases.basis
FROM passing
ANTI JOIN self_pairs USING (study, stimulus_key, target_key)
INNER JOIN bases ON passing.study = bases.study AND passing.relation = bases.relation
GROUP BY passing.study, passing.relation, passing.stimulus_key, passing.target_key, bases.basis
-- A pair must pass the threshold of every kind of weight that its study and relation have.
HAVING count(*) = max(bases.weight_kinds);
