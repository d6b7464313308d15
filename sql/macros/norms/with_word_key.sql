-- Merges spellings. Takes the name of a table with the columns study and match_key, and adds
-- `word_key`, the key of the word that each spelling counts as.
-- If the study merges いぬ into 犬, both get 犬. A word with no such rule gets its own key.
CREATE OR REPLACE MACRO with_word_key(spelling_rows) AS TABLE
SELECT written.*, coalesce(spellings.word_key, written.match_key) AS word_key
FROM query_table(spelling_rows) AS written
LEFT JOIN spellings
    ON written.study = spellings.study AND written.match_key = spellings.variant_key;
