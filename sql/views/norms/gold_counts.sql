-- One row per study and relation: the size of its gold standard.
-- pairs: How many gold pairs there are.
-- stimuli: How many stimuli have a gold target.
-- targets_per_stimulus: `pairs` divided by `stimuli`.
-- unjudged: How many pairs were recollected twice or more but not judged; NULL unless the study has
--     both weights.
-- @result
CREATE OR REPLACE VIEW gold_counts AS
WITH sizes AS (
    SELECT study, relation, basis, count(*) AS pairs, count(DISTINCT stimulus_key) AS stimuli
    FROM gold_keys_at(gold_min_recollection(), gold_relevancy_above())
    GROUP BY study, relation, basis
),

-- Pairs that pass the recollection threshold, but that nobody has judged yet.
waiting AS (
    SELECT recalled.study, recalled.relation, count(*) AS unjudged
    FROM recollection_weights AS recalled
    ANTI JOIN relevancy_weights USING (study, relation, stimulus_key, target_key)
    ANTI JOIN self_pairs USING (study, stimulus_key, target_key)
    WHERE recalled.weight >= gold_min_recollection()
    GROUP BY recalled.study, recalled.relation
)

SELECT
    sizes.study,
    sizes.relation,
    sizes.basis,
    sizes.pairs,
    sizes.stimuli,
    sizes.pairs / sizes.stimuli AS targets_per_stimulus,
    CASE WHEN sizes.basis = 'both' THEN coalesce(waiting.unjudged, 0) END AS unjudged
FROM sizes
LEFT JOIN waiting ON sizes.study = waiting.study AND sizes.relation = waiting.relation;
