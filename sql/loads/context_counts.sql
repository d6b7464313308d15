-- Counts every word's preceding bigrams. Sorted, so that one word's rows are found without a scan.
INSERT INTO context_counts
WITH positions AS (
    SELECT
        unnest(word_ids) AS word_id,
        unnest(list_concat([-1, -1], word_ids)[:-3]) AS first_id,
        unnest(list_concat([-1], word_ids)[:-2]) AS second_id
    FROM sentences
)

SELECT $step_id, word_id, first_id, second_id, count(*) AS occurrences
FROM positions
GROUP BY word_id, first_id, second_id
ORDER BY word_id, second_id, first_id;
