-- One row per study and stimulus, from all relations and both experiments. Spellings are not
-- merged.
CREATE OR REPLACE VIEW study_stimuli AS
SELECT study, stimulus_key FROM responses
UNION
SELECT study, stimulus_key FROM judgments
UNION
SELECT study, stimulus_key FROM loaded_weights;
