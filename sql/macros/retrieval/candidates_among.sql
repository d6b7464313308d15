-- One row per retriever and match key: the position of its earliest word, and whether that word may
-- be retrieved (`is_candidate`). Takes the name of a table with rows of `retriever_words`.
-- A model's word may not be retrieved if it is mostly an inflected form in the corpus.
CREATE OR REPLACE MACRO candidates_among(word_rows) AS TABLE
WITH earliest AS MATERIALIZED (
    SELECT
        retriever,
        match_key,
        is_model,
        min(position) AS first_position,
        arg_min(word, position) AS first_word
    FROM query_table(word_rows)
    GROUP BY retriever, match_key, is_model
),

-- Words that are not in their dictionary form in more than half of their occurrences.
inflected AS (
    SELECT words.word
    FROM words
    INNER JOIN word_analyses AS analyses ON words.word_id = analyses.word_id
    WHERE words.word IN (SELECT earliest.first_word FROM earliest)
    GROUP BY words.word
    HAVING
        2 * sum(analyses.occurrences) FILTER (analyses.base <> words.word) > max(words.occurrences)
)

SELECT
    earliest.retriever,
    earliest.match_key,
    earliest.first_position AS position,
    NOT earliest.is_model OR inflected.word IS NULL AS is_candidate
FROM earliest
LEFT JOIN inflected ON earliest.first_word = inflected.word;
