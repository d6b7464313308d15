-- Compares the bigrams that precede the two words of each pair. Takes the name of a table with the
-- columns word and answer.
-- `side` says which of them a bigram precedes: shared (both), word or answer. For each side, the
-- `most` bigrams with the largest share are returned. A shared bigram is ranked by the smaller of
-- its two shares.
CREATE OR REPLACE MACRO compared_contexts(compared_pairs, most := 5) AS TABLE
WITH pair_members AS (
    SELECT word, answer, unnest([word, answer]) AS member FROM query_table(compared_pairs)
),

-- Two rows per pair: one for its word and one for its answer.
members AS MATERIALIZED (
    SELECT DISTINCT
        compared.word, compared.answer, words.word_id, words.occurrences AS total,
        words.word = compared.word AS is_word
    FROM pair_members AS compared
    INNER JOIN words ON compared.member = words.word
),

both_words AS (
    SELECT
        members.word,
        members.answer,
        counts.first_id,
        counts.second_id,
        max(CASE WHEN members.is_word THEN counts.occurrences ELSE 0 END) AS word_occurrences,
        max(CASE WHEN members.is_word THEN 0 ELSE counts.occurrences END) AS answer_occurrences,
        max(CASE WHEN members.is_word THEN counts.occurrences / members.total ELSE 0 END)
            AS word_share,
        max(CASE WHEN members.is_word THEN 0 ELSE counts.occurrences / members.total END)
            AS answer_share,
        min(counts.occurrences / members.total) AS smaller_share
    FROM context_counts AS counts
    INNER JOIN members ON counts.word_id = members.word_id
    GROUP BY members.word, members.answer, counts.first_id, counts.second_id
),

leading_contexts AS (
    SELECT
        *,
        CASE
            WHEN answer_occurrences = 0 THEN 'word'
            WHEN word_occurrences = 0 THEN 'answer'
            ELSE 'shared'
        END AS side,
        row_number() OVER (
            PARTITION BY word, answer, side ORDER BY smaller_share DESC, second_id ASC, first_id ASC
        ) AS rank
    FROM both_words
    QUALIFY rank <= most
)

SELECT
    found.word,
    found.answer,
    found.side,
    found.rank,
    firsts.word AS first_word,
    seconds.word AS second_word,
    found.word_occurrences,
    found.answer_occurrences,
    found.word_share,
    found.answer_share
FROM leading_contexts AS found
LEFT JOIN words AS firsts ON found.first_id = firsts.word_id
LEFT JOIN words AS seconds ON found.second_id = seconds.word_id
ORDER BY found.word, found.answer, found.side, found.rank;
