-- One row per study, relation and recollected pair, with match keys. `recollections` shows the
-- words.
-- Batches are added together. A batch that asked about a stimulus counts in `out_of` for every
-- target of that stimulus, also for those written only in other batches.
-- A subject who was given two spellings of a stimulus counts once. If the data does not show that
-- the subjects were the same, as in a file of counts, both `weight` and `out_of` are summed over
-- the spellings.
CREATE OR REPLACE VIEW recollection_weights AS
WITH written AS MATERIALIZED (
    SELECT step_id, study, relation, subject, stimulus_key, target_key FROM counted_responses
),

loaded_stimuli AS (
    SELECT study, relation, stimulus_key AS match_key, max(out_of) AS out_of
    FROM loaded_weights
    WHERE weight_kind = 'recollection'
    GROUP BY step_id, study, relation, stimulus_key
),

-- A batch's `out_of` says how many subjects were asked about each spelling of a stimulus. If some
-- subject answered two spellings, all spellings had the same subjects. Otherwise each had its own.
stated_for_groups AS (
    SELECT
        responses.step_id,
        responses.relation,
        grouped.word_key AS stimulus_key,
        count(DISTINCT responses.subject) AS subjects,
        subjects < count(DISTINCT [responses.subject, responses.stimulus_key]) AS has_same_subjects,
        CASE
            WHEN has_same_subjects THEN greatest(batches.out_of, subjects)
            ELSE batches.out_of * count(DISTINCT responses.stimulus_key)
        END AS out_of
    FROM responses
    INNER JOIN spelling_groups AS grouped
        ON responses.study = grouped.study AND responses.stimulus_key = grouped.match_key
    INNER JOIN batches
        ON responses.step_id = batches.step_id AND responses.relation = batches.relation
    WHERE batches.out_of IS NOT NULL
    GROUP BY responses.step_id, responses.relation, grouped.word_key, batches.out_of
),

answering AS (
    SELECT step_id, study, relation, stimulus_key, count(DISTINCT subject) AS subjects
    FROM written
    GROUP BY step_id, study, relation, stimulus_key
),

exclusions AS (
    SELECT batch_id AS step_id, count(*) AS subjects FROM excluded_subjects
    GROUP BY batch_id
),

-- For raw responses, the number asked is the stated number minus the excluded subjects. If no
-- number was stated, it is the number who answered. A file of counts states its own.
asked_by_batch AS (
    SELECT
        answering.study,
        relation,
        stimulus_key,
        coalesce(
            coalesce(stated.out_of, batches.out_of) - coalesce(exclusions.subjects, 0),
            answering.subjects
        ) AS out_of
    FROM answering
    INNER JOIN batches USING (step_id, relation)
    LEFT JOIN stated_for_groups AS stated USING (step_id, relation, stimulus_key)
    LEFT JOIN exclusions USING (step_id)
    UNION ALL
    SELECT study, relation, word_key AS stimulus_key, out_of FROM with_word_key('loaded_stimuli')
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
    SELECT study, relation, stimulus_key, target_key, weight
    FROM as_recollected('loaded_weights')
    WHERE weight_kind = 'recollection'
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
GROUP BY mentions.study, mentions.relation, mentions.stimulus_key, mentions.target_key
-- This removes dropped targets. An earlier filter would make DuckDB swap the sides of the join.
HAVING count(mentions.target_key) > 0;
