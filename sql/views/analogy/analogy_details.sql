-- One row per model, method and question, with the ten best answers as a list.
-- rank: D's rank among all candidates; NULL if a word is unknown, or D is in the question.
-- @order model, method, question_id
-- @result
CREATE OR REPLACE VIEW analogy_details AS
SELECT
    ranks.model,
    ranks.method,
    ranks.question_id,
    ranks.pair_set,
    example.word AS a,
    example.answer AS b,
    asked.word AS c,
    asked.answer AS d,
    ranks.rank,
    points_for(ranks.rank) AS points,
    ranks.is_answered,
    ranks.candidates
FROM analogy_ranks AS ranks
INNER JOIN word_pairs AS asked ON ranks.asked_pair_id = asked.pair_id
LEFT JOIN word_pairs AS example ON ranks.example_pair_id = example.pair_id;
