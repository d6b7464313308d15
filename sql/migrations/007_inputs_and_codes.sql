-- One row per step and thing in the warehouse that it was computed from. The step is dropped as
-- soon as `input_states` gives that thing another state.
-- kind: The kind of a step, or stimuli.
-- name: The step's name, or the study whose stimuli these are.
-- state: What `input_states` gave at the time; NULL if there was no such thing.
CREATE TABLE step_inputs (
    step_id INTEGER NOT NULL,
    kind VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    state VARCHAR
);

INSERT INTO step_inputs
SELECT steps.step_id, needed.kind, needed.name, needed.step_id::VARCHAR AS state
FROM steps
INNER JOIN steps AS needed ON list_contains(steps.needs, needed.step_id)
WHERE steps.kind <> 'retrieval' OR needed.kind IN ('model', 'lexicon');

-- Rankings depend on a study's stimuli, not on its batches, and a model's also on the corpus.
INSERT INTO step_inputs
WITH ranked AS (
    SELECT
        step_id,
        study,
        retriever,
        md5(string_agg(md5(stimulus_key), '' ORDER BY stimulus_key)) AS stimuli
    FROM rankings
    GROUP BY step_id, study, retriever
)

SELECT step_id, 'stimuli' AS kind, study AS name, stimuli AS state FROM ranked
UNION ALL
SELECT ranked.step_id, 'study' AS kind, ranked.study AS name, studies.step_id::VARCHAR AS state
FROM ranked
INNER JOIN studies ON ranked.study = studies.study
UNION ALL
SELECT ranked.step_id, 'corpus' AS kind, 'corpus' AS name, steps.step_id::VARCHAR AS state
FROM ranked
INNER JOIN models ON ranked.retriever = models.model
LEFT JOIN steps ON steps.kind = 'corpus';

-- One row per study in which names or addresses became codes. It is never exported.
-- secret: The random key of those codes. Whoever has it can check a guess at a name.
CREATE TABLE study_secrets (step_id INTEGER NOT NULL, secret VARCHAR NOT NULL);

-- One row per job that the next writing command will finish.
-- task: erase, if dropped rows may still lie in the file's bytes.
CREATE TABLE schema_tasks (task VARCHAR NOT NULL);

-- The comment that kotokura gave each view and macro, by which it knows them from the user's.
ALTER TABLE schema_objects ADD COLUMN comment VARCHAR;

-- Designs kept every word of their study, and so also those of batches that were dropped since.
DELETE FROM written_words
WHERE
    (study, match_key) NOT IN (
        SELECT (own.study, own.match_key) AS kept
        FROM written_words AS own
        INNER JOIN steps ON own.step_id = steps.step_id
        WHERE steps.kind <> 'design'
        UNION ALL
        SELECT (design.study, unnest([design.stimulus_key, design.target_key])) AS kept
        FROM design_pairs AS design
    );

-- More ids were given out than there are steps, so some may have been dropped.
INSERT INTO schema_tasks
SELECT 'erase' AS task
FROM duckdb_sequences()
WHERE
    database_name = current_database()
    AND sequence_name = 'step_ids'
    AND coalesce(last_value, start_value - 1) > (SELECT count(*) FROM steps);
