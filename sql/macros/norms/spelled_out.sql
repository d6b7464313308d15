-- Replaces the match keys of pairs with their words. Takes the name of a table with the columns
-- study, relation, stimulus_key and target_key.
CREATE OR REPLACE MACRO spelled_out(keyed_pairs) AS TABLE
SELECT
    keyed.study,
    keyed.relation,
    stimuli.word AS stimulus,
    targets.word AS target,
    keyed.* EXCLUDE (study, relation, stimulus_key, target_key)
FROM query_table(keyed_pairs) AS keyed
INNER JOIN study_words AS stimuli
    ON keyed.study = stimuli.study AND keyed.stimulus_key = stimuli.match_key
INNER JOIN study_words AS targets
    ON keyed.study = targets.study AND keyed.target_key = targets.match_key;
