-- One row per judged pair, with match keys, and with its recollection weight if it has one.
-- recollection_share: Recollection divided by the number of subjects asked.
-- relevancy_share: Relevancy divided by `out_of`.
-- is_control: Whether the design chose the pair as a control, and nobody has recollected it since.
CREATE OR REPLACE VIEW judged_pairs AS
SELECT
    judged.study,
    judged.relation,
    judged.stimulus_key,
    judged.target_key,
    coalesce(design.stratum = 'control' AND coalesce(recalled.weight, 0) = 0, FALSE) AS is_control,
    CASE WHEN NOT is_control THEN recalled.weight END AS recollection,
    recollection / recalled.out_of AS recollection_share,
    judged.weight AS relevancy,
    judged.out_of,
    judged.weight / judged.out_of AS relevancy_share,
    CASE WHEN design.stratum <> 'control' THEN design.inclusion_probability END
        AS inclusion_probability
FROM relevancy_weights AS judged
LEFT JOIN recollection_weights AS recalled USING (study, relation, stimulus_key, target_key)
LEFT JOIN pair_design AS design USING (study, relation, stimulus_key, target_key);
