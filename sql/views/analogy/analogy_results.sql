-- One row per model, method and question: as A is to B, C is to D.
-- rank: D's rank among all candidates; NULL if a word is unknown, or D is in the question.
-- @order model, method, question_id
CREATE OR REPLACE VIEW analogy_results AS
SELECT model, method, question_id, pair_set, a, b, c, d, rank, points, is_answered
FROM analogy_details;
