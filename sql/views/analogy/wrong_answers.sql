-- One row per model, method, pair and word that came first in place of the answer.
-- wins: In how many of the pair's questions it came first.
-- @order model, method, pair_id, wins DESC
-- @result
CREATE OR REPLACE VIEW wrong_answers AS
SELECT
    wrong.model,
    wrong.method,
    pairs.pair_set,
    pairs.word,
    pairs.answer,
    wrong.wrong_answer,
    wrong.wins,
    wrong.is_variant,
    pairs.pair_id,
    wrong.miss
FROM wrong_answers_for('word_pairs') AS wrong
INNER JOIN word_pairs AS pairs ON wrong.pair_id = pairs.pair_id;
