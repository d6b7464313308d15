-- One row per word pair, if there is a corpus: how often its two words occur.
-- Ranks are within the pair set; ties go to the earlier pair.
-- @order pair_id
-- @result
CREATE OR REPLACE VIEW pair_frequencies AS
SELECT
    pairs.pair_set,
    pairs.word,
    pairs.answer,
    coalesce(of_word.occurrences, 0) AS word_occurrences,
    coalesce(of_answer.occurrences, 0) AS answer_occurrences,
    row_number() OVER (
        PARTITION BY pairs.pair_set ORDER BY word_occurrences DESC, pairs.pair_id ASC
    ) AS word_rank,
    row_number() OVER (
        PARTITION BY pairs.pair_set ORDER BY answer_occurrences DESC, pairs.pair_id ASC
    ) AS answer_rank,
    pairs.pair_id
FROM word_pairs AS pairs
LEFT JOIN words AS of_word ON pairs.word = of_word.word
LEFT JOIN words AS of_answer ON pairs.answer = of_answer.word
WHERE has_corpus();
