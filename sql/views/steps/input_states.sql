-- One row per input that a step can be computed from, with its current state. `step_inputs` has the
-- state at the time when the step ran.
-- kind: The kind of a step; `stimuli` for a study's stimuli; or `groups` for its groups of
--     spellings.
-- name: The step's name, or the study whose stimuli or groups these are.
-- state: The step's id, which is never reused, or a digest of the stimuli or groups.
CREATE OR REPLACE VIEW input_states AS
SELECT kind, name, step_id::VARCHAR AS state FROM steps
UNION ALL
SELECT
    'stimuli' AS kind,
    study AS name,
    md5(string_agg(md5(stimulus_key), '' ORDER BY stimulus_key)) AS state
FROM study_stimuli
GROUP BY study
UNION ALL
SELECT
    'groups' AS kind,
    study AS name,
    md5(string_agg(md5(variant_key) || md5(word_key), '' ORDER BY variant_key)) AS state
FROM spellings
GROUP BY study;
