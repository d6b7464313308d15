-- One row per study and match key, with the word as it was first written in the study.
-- reading: Its reading in katakana, for a Japanese word.
CREATE OR REPLACE VIEW study_words AS
SELECT study, match_key, arg_min(word, step_id) AS word, max(reading) AS reading
FROM written_words
GROUP BY study, match_key;
