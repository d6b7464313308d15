-- One row per diagnosis and flag that could be tested. Takes the name of a table with the columns
-- of `diagnoses`.
CREATE OR REPLACE MACRO flags_of(diagnosed) AS TABLE
WITH listed AS (
    SELECT
        model,
        method,
        pair_set,
        pair_id,
        outcome,
        unnest(['has_answer_variant', 'has_word_variant', 'is_rare', 'has_other_contexts']) AS flag,
        unnest([has_answer_variant, has_word_variant, is_rare, has_other_contexts]) AS is_raised
    FROM query_table(diagnosed)
)

SELECT * FROM listed
WHERE is_raised IS NOT NULL AND outcome <> 'unknown to the model';
