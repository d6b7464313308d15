-- One row per pair chosen for Experiment 2, with match keys. `sampled_pairs` shows the words.
-- If a loaded file gave strata but no probabilities, the probability is the number of pairs chosen
-- from the stratum divided by the size of the stratum.
-- If merging spellings turns several pairs into one, the pair that was stored first gives the
-- stratum. Among pairs stored together, the order is repeated, once, control.
CREATE OR REPLACE VIEW pair_design AS
WITH chosen AS (
    SELECT study, relation, stimulus_key, target_key, stratum, inclusion_probability AS stated
    FROM as_judged('design_pairs')
    -- Descending order of the names gives repeated, once, control.
    QUALIFY row_number() OVER (
        PARTITION BY study, relation, stimulus_key, target_key
        ORDER BY step_id ASC, stratum DESC, inclusion_probability DESC
    ) = 1
),

-- To save time, strata are counted only for studies in which a probability is missing.
sizes AS (
    SELECT counts.* FROM recollection_counts AS counts
    WHERE counts.study IN (
        SELECT design_pairs.study FROM design_pairs
        WHERE design_pairs.inclusion_probability IS NULL
    )
),

with_sizes AS (
    SELECT
        chosen.*,
        count(*) OVER (PARTITION BY chosen.study, chosen.relation, chosen.stratum) AS pairs_chosen,
        CASE chosen.stratum
            WHEN 'once' THEN sizes.recollected_once
            WHEN 'repeated' THEN sizes.recollected_more
        END AS pairs_in_stratum
    FROM chosen
    ANTI JOIN self_pairs USING (study, stimulus_key, target_key)
    LEFT JOIN sizes ON chosen.study = sizes.study AND chosen.relation = sizes.relation
)

SELECT
    study,
    relation,
    stimulus_key,
    target_key,
    stratum,
    coalesce(stated, pairs_chosen / nullif(pairs_in_stratum, 0)) AS inclusion_probability
FROM with_sizes;
