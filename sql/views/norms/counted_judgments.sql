-- One row per subject and pair judged, without blanks or excluded subjects and with spellings
-- merged.
-- acceptance: 1 for yes and 0 for no; their mean, if the subject judged the pair more than once.
CREATE OR REPLACE VIEW counted_judgments AS
SELECT
    judgments.step_id,
    judgments.study,
    judgments.relation,
    judgments.subject,
    judgments.stimulus_key,
    coalesce(spellings.word_key, judgments.target_key) AS target_key,
    avg(judgments.is_related::INTEGER) AS acceptance
FROM judgments
ANTI JOIN excluded_subjects AS excluded
    ON judgments.step_id = excluded.batch_id AND judgments.subject = excluded.subject
LEFT JOIN spellings
    ON judgments.study = spellings.study AND judgments.target_key = spellings.variant_key
WHERE judgments.is_related IS NOT NULL
GROUP BY ALL;
