-- One row per model, method and pair: its score beside its frequencies and shared contexts.
-- The paper's Table 5 is `answer_rank <= 30`.
-- score_sum: The pair's points as (C, D); NULL if the model lacks the words.
-- @order model, method, pair_set, answer_rank
-- @result
CREATE OR REPLACE VIEW entanglement AS
WITH scored_pairs AS (
    SELECT word, answer
    FROM word_pairs
    WHERE pair_set IN (SELECT analogy_ranks.pair_set FROM analogy_ranks)
)

SELECT
    sums.model,
    sums.method,
    sums.pair_set,
    sums.word,
    sums.answer,
    score_if_answered(sums.as_question, sums.answered) AS score_sum,
    found.intersection,
    frequencies.answer_rank,
    frequencies.word_occurrences,
    frequencies.answer_occurrences,
    sums.pair_id
FROM score_sums AS sums
INNER JOIN pair_frequencies AS frequencies ON sums.pair_id = frequencies.pair_id
LEFT JOIN bigram_intersections('scored_pairs') AS found
    ON sums.word = found.word AND sums.answer = found.answer;
