-- One row per word that a model reads in context, commonest first: the `asked` words that the
-- corpus has, and the `commonest` words of the pairs' parts of speech.
WITH tagged AS (
    SELECT
        word_id,
        words.word,
        words.occurrences,
        first(analyses.pos ORDER BY analyses.occurrences DESC, analyses.pos ASC) AS pos
    FROM words
    INNER JOIN word_analyses AS analyses USING (word_id)
    GROUP BY word_id, words.word, words.occurrences
),

pair_words AS (
    SELECT pair_set, unnest([word, answer]) AS word FROM word_pairs
),

-- One verb that is mostly tagged as a noun must not bring in all nouns.
pair_tags AS (
    SELECT tagged.pos
    FROM pair_words
    INNER JOIN tagged USING (word)
    GROUP BY pair_words.pair_set, tagged.pos
    QUALIFY 10 * count(*) >= sum(count(*)) OVER (PARTITION BY pair_words.pair_set)
),

commonest AS (
    SELECT word_id
    FROM tagged
    WHERE pos IN (SELECT pair_tags.pos FROM pair_tags) OR NOT EXISTS (SELECT 1 FROM pair_tags)
    ORDER BY occurrences DESC, word ASC
    LIMIT $commonest
)

SELECT word_id, word
FROM words
WHERE
    word_id IN (SELECT commonest.word_id FROM commonest)
    OR word IN (SELECT unnest($asked::VARCHAR[]))
ORDER BY occurrences DESC, word ASC;
