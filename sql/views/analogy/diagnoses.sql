-- One row per model, method and pair asked: why it succeeds or fails, with the evidence.
-- diagnosis: The first of these that applies: unknown to the model; succeeds (the pair earns at
--     least half of the possible points); crowded out by a variant (variants of the answer come
--     first in at least a third of the questions); too rare (one of the words occurs fewer than 30
--     times in the text that the model was trained on); used in other contexts (the matched
--     intersection is below half of its ceiling); none of these.
-- variant: The variant of the answer that wins most often.
-- variant_wins: How many questions a variant wins.
-- @order model, method, pair_id
-- @result
CREATE OR REPLACE VIEW diagnoses AS
WITH asked_pairs AS MATERIALIZED (
    SELECT pair_id, word, answer
    FROM word_pairs
    WHERE pair_set IN (SELECT analogy_ranks.pair_set FROM analogy_ranks)
)

SELECT * FROM diagnoses_for('asked_pairs');
