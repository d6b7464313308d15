-- One row per subject, stimulus and distinct target, with the study's spelling rules applied.
-- Excluded subjects are left out, and a blank or dropped target is NULL. If a person answered a
-- stimulus in several batches, all of their targets are counted in the first of them.
CREATE OR REPLACE VIEW counted_responses AS
WITH spelled_responses AS NOT MATERIALIZED (
    SELECT step_id, study, relation, subject, stimulus_key, target_key, stimulus_key AS question
    FROM as_recollected('responses')
)

SELECT DISTINCT step_id, study, relation, subject, stimulus_key, target_key
FROM counted_once('spelled_responses');
