-- One row per model, method, question and each of its ten best answers.
-- rank: The answer's place, from 1.
-- similarity: The method's score: a cosine, except for 3cosmul and lrcos.
CREATE OR REPLACE VIEW analogy_candidates AS
SELECT
    model,
    method,
    question_id,
    generate_subscripts(candidates, 1) AS rank,
    unnest(candidates) AS word,
    unnest(similarities) AS similarity
FROM analogy_ranks;
