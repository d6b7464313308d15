-- Applies a study's spelling rules to pairs that subjects wrote. Takes the name of a table with the
-- columns study, stimulus_key and target_key.
-- Spellings are merged, a dropped target becomes NULL, and a split target gets one row per part.
CREATE OR REPLACE MACRO as_recollected(recollected_pairs) AS TABLE
SELECT
    pairs.* REPLACE (
        CASE WHEN edits.target_key IS NULL THEN pairs.target_key ELSE edits.part_key END
            AS target_key
    )
FROM merged(recollected_pairs) AS pairs
LEFT JOIN target_edits AS edits
    ON pairs.study = edits.study AND pairs.target_key = edits.target_key;
