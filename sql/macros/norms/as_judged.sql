-- Applies a study's spelling rules to pairs that subjects were shown. Takes the name of a table
-- with the columns study, stimulus_key and target_key.
-- Spellings are merged. A pair whose target is dropped or split is left out, because a judgment of
-- 犬と魚 is not a judgment of 犬 or of 魚.
CREATE OR REPLACE MACRO as_judged(shown_pairs) AS TABLE
SELECT pairs.*
FROM merged(shown_pairs) AS pairs
ANTI JOIN target_edits AS edits
    ON pairs.study = edits.study AND pairs.target_key = edits.target_key;
