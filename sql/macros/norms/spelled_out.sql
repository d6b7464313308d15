-- A named table of pairs (study, relation, stimulus_key, target_key, ...) with words for its keys.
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
