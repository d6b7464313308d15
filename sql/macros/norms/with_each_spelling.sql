-- The reverse of `with_word_key`. Takes the name of a table with the columns study and word_key,
-- and repeats each row for every spelling of the word, which it adds as `match_key`.
-- If the study merges いぬ into 犬, the row of 犬 gives two rows: 犬 and いぬ.
CREATE OR REPLACE MACRO with_each_spelling(word_rows) AS TABLE
SELECT given.*, coalesce(grouped.match_key, given.word_key) AS match_key
FROM query_table(word_rows) AS given
LEFT JOIN spelling_groups AS grouped
    ON given.study = grouped.study AND given.word_key = grouped.word_key;
