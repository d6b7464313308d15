-- Two words' preceding bigrams side by side: compared_contexts('得る', '得ない').
-- `side` is shared, word or answer, and `rank` orders each side by its share of the contexts.
CREATE OR REPLACE MACRO compared_contexts(one, other) AS TABLE
WITH both_words AS (
    SELECT
        first_word,
        second_word,
        coalesce(max(occurrences) FILTER (word = one), 0) AS word_occurrences,
        coalesce(max(occurrences) FILTER (word = other), 0) AS answer_occurrences,
        max(probability) FILTER (word = one) AS word_probability,
        max(probability) FILTER (word = other) AS answer_probability
    FROM context_probabilities
    WHERE word IN (one, other)
    GROUP BY first_word, second_word
)

SELECT
    CASE
        WHEN answer_occurrences = 0 THEN 'word' WHEN word_occurrences = 0 THEN 'answer'
        ELSE 'shared'
    END AS side,
    row_number() OVER (
        PARTITION BY side
        ORDER BY least(word_probability, answer_probability) DESC, second_word ASC, first_word ASC
    ) AS rank,
    first_word,
    second_word,
    word_occurrences,
    answer_occurrences,
    coalesce(word_probability, 0) AS word_share,
    coalesce(answer_probability, 0) AS answer_share
FROM both_words
ORDER BY side, rank;
