-- One row per subject, stimulus and different target, without excluded subjects and with spellings
-- merged. A blank has a NULL target.
CREATE OR REPLACE VIEW counted_responses AS
SELECT DISTINCT
    responses.step_id,
    responses.study,
    responses.relation,
    responses.subject,
    responses.stimulus_key,
    coalesce(spellings.word_key, responses.target_key) AS target_key
FROM responses
ANTI JOIN excluded_subjects AS excluded
    ON responses.step_id = excluded.batch_id AND responses.subject = excluded.subject
LEFT JOIN spellings
    ON responses.study = spellings.study AND responses.target_key = spellings.variant_key;
