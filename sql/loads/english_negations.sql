-- One row per English verb that occurs bare or negated, with the commonest bare form first. The
-- bare form counts wherever it occurs, as a noun too.
WITH verbs AS (
    SELECT analyses.base, words.word, words.occurrences, analyses.auxiliaries = [] AS is_bare
    FROM word_analyses AS analyses
    INNER JOIN words ON analyses.word_id = words.word_id
    WHERE analyses.pos LIKE '%VERB%' AND (words.word = analyses.base OR analyses.auxiliaries <> [])
)

SELECT
    base,
    coalesce(max(occurrences) FILTER (is_bare), 0) AS word_occurrences,
    max(word) FILTER (NOT is_bare) AS answer,
    coalesce(max(occurrences) FILTER (NOT is_bare), 0) AS answer_occurrences
FROM verbs
GROUP BY base
ORDER BY word_occurrences DESC, base ASC;
