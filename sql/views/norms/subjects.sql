-- One row per subject of raw answers: how much they answered, and whether they count.
-- asked: How many stimuli or pairs they were given.
-- answers: How many words they wrote, or pairs they judged.
-- acceptance: For judgments, the share that they accepted.
-- is_excluded: Whether their answers are left out of every weight.
-- reason: Why the subject was excluded.
CREATE OR REPLACE VIEW subjects AS
WITH tallies AS (
    SELECT
        step_id, study, 'recollection' AS weight_kind, batch, subject,
        count(DISTINCT [relation, stimulus_key]) AS asked,
        count(target_key) AS answers,
        NULL AS acceptance
    FROM responses
    GROUP BY step_id, study, batch, subject
    UNION ALL
    SELECT
        step_id, study, 'relevancy' AS weight_kind, batch, subject,
        count(*) AS asked,
        count(is_related) AS answers,
        avg(is_related::INTEGER) AS acceptance
    FROM judgments
    GROUP BY step_id, study, batch, subject
)

SELECT
    tallies.study,
    tallies.weight_kind,
    tallies.batch,
    tallies.subject,
    tallies.asked,
    tallies.answers,
    tallies.acceptance,
    excluded.subject IS NOT NULL AS is_excluded,
    excluded.reason,
    tallies.step_id
FROM tallies
LEFT JOIN excluded_subjects AS excluded
    ON tallies.step_id = excluded.batch_id AND tallies.subject = excluded.subject;
