-- One row per study and word with several spellings, paired with itself. The pair of 犬 and イヌ
-- becomes such a pair when the two are merged. It is not a relation between two words, so the gold
-- standard and the design leave it out.
CREATE OR REPLACE VIEW self_pairs AS
SELECT DISTINCT study, word_key AS stimulus_key, word_key AS target_key FROM spellings;
