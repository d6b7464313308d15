-- Counts the bigrams that precede each word. The id -1 stands for a position before the sentence.
-- The rows are sorted, so that DuckDB finds one word's rows without reading the whole table.
INSERT INTO context_counts
WITH positions AS (
    SELECT
        unnest(word_ids) AS word_id,
        -- The same sentence, shifted to the right by two words and by one word.
        unnest(list_concat([-1, -1], word_ids)[:-3]) AS first_id,
        unnest(list_concat([-1], word_ids)[:-2]) AS second_id
    FROM sentences
)

SELECT $step_id, word_id, first_id, second_id, count(*) AS occurrences
FROM positions
GROUP BY word_id, first_id, second_id
ORDER BY word_id, second_id, first_id;
