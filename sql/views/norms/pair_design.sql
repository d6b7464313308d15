-- One row per pair chosen for Experiment 2, by match key. `sampled_pairs` spells it out.
-- Where a loaded file gave strata alone, the probability is the share of the stratum that it lists.
CREATE OR REPLACE VIEW pair_design AS
WITH chosen AS (
    SELECT
        design.study,
        design.relation,
        design.stimulus_key,
        coalesce(spellings.word_key, design.target_key) AS target_key,
        first(design.stratum ORDER BY design.step_id, design.target_key) AS stratum,
        first(design.inclusion_probability ORDER BY design.step_id, design.target_key) AS stated
    FROM design_pairs AS design
    LEFT JOIN spellings
        ON design.study = spellings.study AND design.target_key = spellings.variant_key
    GROUP BY ALL
)

SELECT
    chosen.study,
    chosen.relation,
    chosen.stimulus_key,
    chosen.target_key,
    chosen.stratum,
    coalesce(
        chosen.stated,
        count(*) OVER (PARTITION BY chosen.study, chosen.relation, chosen.stratum) / nullif(
            CASE chosen.stratum
                WHEN 'once' THEN sizes.recollected_once WHEN 'repeated' THEN sizes.recollected_more
            END,
            0
        )
    ) AS inclusion_probability
FROM chosen
LEFT JOIN recollection_counts AS sizes
    ON chosen.study = sizes.study AND chosen.relation = sizes.relation;
