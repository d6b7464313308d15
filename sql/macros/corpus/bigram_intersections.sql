-- The histogram intersection of the bigrams that precede the two words of each pair. Takes the name
-- of a table with the columns word and answer. A pair gets no row if the corpus lacks one of its
-- words.
CREATE OR REPLACE MACRO bigram_intersections(chosen_pairs) AS TABLE
WITH pair_ids AS MATERIALIZED (
    SELECT DISTINCT
        chosen.word, chosen.answer, of_word.word_id AS left_id, of_answer.word_id AS right_id
    FROM query_table(chosen_pairs) AS chosen
    INNER JOIN words AS of_word ON chosen.word = of_word.word
    INNER JOIN words AS of_answer ON chosen.answer = of_answer.word
),

bigrams AS MATERIALIZED (
    SELECT word_id AS sample_id, combined_id(first_id, second_id) AS context, occurrences
    FROM context_counts
    WHERE word_id IN (SELECT unnest([pair_ids.left_id, pair_ids.right_id]) FROM pair_ids)
)

SELECT pair_ids.word, pair_ids.answer, found.intersection
FROM pair_ids
INNER JOIN intersections('bigrams', 'pair_ids') AS found
    ON pair_ids.left_id = found.left_id AND pair_ids.right_id = found.right_id;
