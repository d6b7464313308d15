-- One row per batch and subject of raw judgments: which judge that subject is. A `P-` code is the
-- same judge in every batch, unless the batch was loaded as new subjects. Any other id is one judge
-- within its batch, in all relations, and another judge in another batch.
-- judge: A number that the rows of one person share. It may change when batches are added.
CREATE OR REPLACE VIEW judges AS
WITH listed AS (
    SELECT DISTINCT step_id, study, subject FROM judgments
),

with_scopes AS (
    SELECT
        *,
        is_person(subject) AND step_id IN (
            SELECT batches.step_id FROM batches
            WHERE NOT batches.has_new_subjects
        ) AS is_known_across_batches
    FROM listed
)

SELECT
    step_id,
    study,
    subject,
    dense_rank() OVER (
        ORDER BY study, subject, CASE WHEN NOT is_known_across_batches THEN step_id END
    ) AS judge
FROM with_scopes;
