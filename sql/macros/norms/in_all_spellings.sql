-- Repeats each merged pair for every way to spell its two words. Takes the name of a table with the
-- columns study, stimulus_key and target_key.
-- The original keys are kept as `stimulus_word_key` and `target_word_key`.
CREATE OR REPLACE MACRO in_all_spellings(merged_pairs) AS TABLE
WITH stimuli_to_spell AS (
    SELECT *, stimulus_key AS word_key FROM query_table(merged_pairs)
),

-- The stimuli get their spellings here, and the targets in the last step.
targets_to_spell AS (
    SELECT
        * EXCLUDE (match_key, word_key) REPLACE (match_key AS stimulus_key),
        word_key AS stimulus_word_key,
        target_key AS word_key
    FROM with_each_spelling('stimuli_to_spell')
)

SELECT
    * EXCLUDE (match_key, word_key) REPLACE (match_key AS target_key),
    word_key AS target_word_key
FROM with_each_spelling('targets_to_spell');
