-- One row per subject and pair judged, with the study's spelling rules applied. Blanks and excluded
-- subjects are left out. A person who judged a pair in several batches is counted in the first of
-- them.
-- acceptance: 1 for yes and 0 for no; their mean, if the subject judged the pair more than once.
CREATE OR REPLACE VIEW counted_judgments AS
WITH spelled_judgments AS NOT MATERIALIZED (
    SELECT
        step_id, study, relation, subject, stimulus_key, target_key, is_related,
        stimulus_key || chr(9) || target_key AS question
    FROM as_judged('judgments')
    WHERE is_related IS NOT NULL
)

SELECT
    step_id, study, relation, subject, stimulus_key, target_key,
    avg(is_related::INTEGER) AS acceptance
FROM counted_once('spelled_judgments')
GROUP BY ALL;
