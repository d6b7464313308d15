-- One row per study, relation and judged pair, by match key. `relevancies` spells it out.
-- Within a batch, rows of the same pair give their mean. Batches add up.
CREATE OR REPLACE VIEW relevancy_weights AS
WITH votes AS (
    SELECT study, relation, stimulus_key, target_key, acceptance AS weight, 1 AS out_of
    FROM counted_judgments
    UNION ALL
    SELECT
        loaded.study,
        loaded.relation,
        loaded.stimulus_key,
        coalesce(spellings.word_key, loaded.target_key) AS target_key,
        avg(loaded.weight) AS weight,
        avg(loaded.out_of) AS out_of
    FROM loaded_weights AS loaded
    LEFT JOIN spellings
        ON loaded.study = spellings.study AND loaded.target_key = spellings.variant_key
    WHERE loaded.weight_kind = 'relevancy'
    GROUP BY
        loaded.step_id, loaded.study, loaded.relation, loaded.stimulus_key,
        coalesce(spellings.word_key, loaded.target_key)
)

SELECT
    study, relation, stimulus_key, target_key, defined(sum(weight)) AS weight, sum(out_of) AS out_of
FROM votes
GROUP BY study, relation, stimulus_key, target_key;
