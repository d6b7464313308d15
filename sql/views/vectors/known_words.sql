-- One row per word of the corpus, the pair sets or the studies.
-- is_asked: Whether a pair set or a study has it.
CREATE OR REPLACE VIEW known_words AS
WITH mentions AS (
    SELECT word, occurrences, FALSE AS is_asked FROM words
    UNION ALL
    SELECT word, NULL AS occurrences, TRUE AS is_asked FROM word_pairs
    UNION ALL
    SELECT answer AS word, NULL AS occurrences, TRUE AS is_asked FROM accepted_answers
    UNION ALL
    SELECT word, NULL AS occurrences, TRUE AS is_asked FROM written_words
)

SELECT word, max(occurrences) AS occurrences, bool_or(is_asked) AS is_asked
FROM mentions
GROUP BY word;
