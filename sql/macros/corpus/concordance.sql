-- The first `most` occurrences of a word in the text, with up to `width` words on each side.
-- Example: concordance('得ない', width := 8, most := 100).
CREATE OR REPLACE MACRO concordance(sought, width := 8, most := 100) AS TABLE
WITH places AS (
    SELECT document_id, sentence_id, position, word_ids
    FROM places_of([sought])
    ORDER BY sentence_id, position
    LIMIT most
),

around AS (
    SELECT
        document_id,
        sentence_id,
        position,
        unnest(word_ids) AS word_id,
        generate_subscripts(word_ids, 1) - position AS distance
    FROM places
)

SELECT
    around.document_id,
    around.sentence_id,
    around.position,
    coalesce(
        string_agg(words.word, ' ' ORDER BY around.distance) FILTER (around.distance < 0), ''
    ) AS left_context,
    sought AS word,
    coalesce(
        string_agg(words.word, ' ' ORDER BY around.distance) FILTER (around.distance > 0), ''
    ) AS right_context
FROM around
INNER JOIN words ON around.word_id = words.word_id
WHERE abs(around.distance) <= width
GROUP BY around.document_id, around.sentence_id, around.position
ORDER BY around.sentence_id, around.position;
