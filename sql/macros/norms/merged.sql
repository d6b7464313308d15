-- Merges the spellings of both words of each pair, as `with_word_key` does for one word. Takes the
-- name of a table with the columns study, stimulus_key and target_key.
-- The original key of the stimulus is kept as `own_stimulus_key`.
CREATE OR REPLACE MACRO merged(written_pairs) AS TABLE
WITH stimuli_to_merge AS (
    SELECT *, stimulus_key AS match_key FROM query_table(written_pairs)
),

-- The stimuli are merged here, and the targets in the last step.
targets_to_merge AS (
    SELECT
        * EXCLUDE (match_key, word_key) REPLACE (word_key AS stimulus_key),
        match_key AS own_stimulus_key,
        target_key AS match_key
    FROM with_word_key('stimuli_to_merge')
)

SELECT * EXCLUDE (match_key, word_key) REPLACE (word_key AS target_key)
FROM with_word_key('targets_to_merge');
