-- One row per study and spelling of a word that has several spellings. The main spelling has a row
-- too.
-- match_key: The spelling's match key.
-- word_key: The match key of the main spelling, which all results use for the word.
CREATE OR REPLACE VIEW spelling_groups AS
SELECT study, variant_key AS match_key, word_key FROM spellings
UNION
SELECT study, word_key AS match_key, word_key FROM spellings;
