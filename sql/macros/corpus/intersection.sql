-- The histogram intersection of the contexts of any two words, for any window. All words of the
-- window together are one context. Positions outside the sentence count as equal.
-- Example: intersection('くる', 'こない', words_before := 2, words_after := 0).
CREATE OR REPLACE MACRO intersection(one, other, words_before := 2, words_after := 0) AS TABLE
WITH windows AS MATERIALIZED (
    SELECT
        word AS sample_id,
        [
            word_ids[greatest(position - words_before, 1):position - 1],
            word_ids[position + 1:position + words_after]
        ] AS context,
        count(*) AS occurrences
    FROM places_of([one, other])
    GROUP BY sample_id, context
),

two_words AS (
    SELECT one AS left_id, other AS right_id
)

SELECT found.left_id AS word, found.right_id AS answer, found.intersection
FROM intersections('windows', 'two_words') AS found;
