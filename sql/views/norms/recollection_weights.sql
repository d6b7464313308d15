-- One row per study, relation and recollected pair, by match key. `recollections` spells it out.
-- Batches add up, and a batch that gave a stimulus counts in `out_of` for all of its targets.
CREATE OR REPLACE VIEW recollection_weights AS
WITH written AS MATERIALIZED (
    SELECT step_id, study, relation, subject, stimulus_key, target_key FROM counted_responses
),

loaded AS (
    SELECT step_id, study, relation, stimulus_key, target_key, weight, out_of
    FROM loaded_weights
    WHERE weight_kind = 'recollection'
),

asked_by_batch AS (
    SELECT
        written.study,
        written.relation,
        written.stimulus_key,
        coalesce(
            batches.out_of - (
                SELECT count(*) FROM excluded_subjects AS excluded
                WHERE excluded.batch_id = written.step_id
            ),
            count(DISTINCT written.subject)
        ) AS out_of
    FROM written
    INNER JOIN batches ON written.step_id = batches.step_id AND written.relation = batches.relation
    GROUP BY written.step_id, written.study, written.relation, written.stimulus_key, batches.out_of
    UNION ALL
    SELECT study, relation, stimulus_key, max(out_of) AS out_of
    FROM loaded
    GROUP BY step_id, study, relation, stimulus_key
),

asked AS (
    SELECT study, relation, stimulus_key, sum(out_of) AS out_of FROM asked_by_batch
    GROUP BY ALL
),

mentions AS (
    SELECT study, relation, stimulus_key, target_key, 1 AS weight
    FROM written
    WHERE target_key IS NOT NULL
    UNION ALL
    SELECT
        loaded.study,
        loaded.relation,
        loaded.stimulus_key,
        coalesce(spellings.word_key, loaded.target_key) AS target_key,
        loaded.weight
    FROM loaded
    LEFT JOIN spellings
        ON loaded.study = spellings.study AND loaded.target_key = spellings.variant_key
)

SELECT
    mentions.study,
    mentions.relation,
    mentions.stimulus_key,
    mentions.target_key,
    least(sum(mentions.weight), max(asked.out_of))::BIGINT AS weight,
    max(asked.out_of)::BIGINT AS out_of
FROM mentions
INNER JOIN asked
    ON
        mentions.study = asked.study
        AND mentions.relation = asked.relation
        AND mentions.stimulus_key = asked.stimulus_key
GROUP BY mentions.study, mentions.relation, mentions.stimulus_key, mentions.target_key;
