-- One row per model and pair that it was asked, if it has both words: their unit vectors.
-- word_vector: The word's vector, scaled to length 1.
-- answer_vector: The answer's vector, scaled to length 1.
-- @order model, pair_id
CREATE OR REPLACE VIEW pair_vectors AS
WITH needed AS MATERIALIZED (
    SELECT model, word, unit_vector(vector) AS vector
    FROM vectors
    WHERE word IN (SELECT unnest([word_pairs.word, word_pairs.answer]) FROM word_pairs)
)

SELECT
    asked.model,
    pairs.pair_set,
    pairs.word,
    pairs.answer,
    of_word.vector AS word_vector,
    of_answer.vector AS answer_vector,
    pairs.pair_id
FROM (SELECT DISTINCT model, pair_set FROM analogy_ranks) AS asked
INNER JOIN word_pairs AS pairs ON asked.pair_set = pairs.pair_set
INNER JOIN needed AS of_word ON asked.model = of_word.model AND pairs.word = of_word.word
INNER JOIN needed AS of_answer ON asked.model = of_answer.model AND pairs.answer = of_answer.word;
