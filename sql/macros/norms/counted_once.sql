-- Removes excluded subjects, and lets each person count once per question. Takes the name of a
-- table of raw answers with the columns step_id, study, relation, subject and question.
-- If a person answered a question in several batches, all those rows get the first batch's step_id.
CREATE OR REPLACE MACRO counted_once(raw_answers) AS TABLE
WITH included AS NOT MATERIALIZED (
    SELECT own.*
    FROM query_table(raw_answers) AS own
    ANTI JOIN excluded_subjects AS excluded
        ON own.step_id = excluded.batch_id AND own.subject = excluded.subject
),

-- One row per person, question that they answered in several batches, and each of those batches.
repeated AS (
    SELECT
        relation,
        subject,
        question,
        min(step_id) AS first_batch_id,
        unnest(list(DISTINCT step_id)) AS batch_id
    FROM included
    WHERE
        is_person(subject)
        AND step_id IN (
            SELECT batches.step_id FROM batches
            WHERE NOT batches.has_new_subjects
        )
    GROUP BY study, relation, subject, question
    HAVING min(step_id) < max(step_id)
)

SELECT included.* REPLACE (coalesce(repeated.first_batch_id, included.step_id) AS step_id)
FROM included
LEFT JOIN repeated
    ON
        included.step_id = repeated.batch_id
        AND included.relation = repeated.relation
        AND included.subject = repeated.subject
        AND included.question = repeated.question;
