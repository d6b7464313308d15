-- One row per model and verb of the paper's Table 5 that is among the negation pairs, under
-- 3cosadd.
-- published_score_sum: The paper's score sum.
-- published_intersection: The paper's intersection.
-- @order model, published_score_sum DESC
-- @result
CREATE OR REPLACE VIEW published_comparison AS
SELECT
    ours.model,
    ours.word,
    ours.answer,
    ours.score_sum,
    paper.score_sum AS published_score_sum,
    ours.intersection,
    paper.intersection AS published_intersection
FROM entanglement AS ours
INNER JOIN published_entanglement AS paper ON ours.word = paper.word
WHERE ours.method = paper_method() AND ours.pair_set = 'negation';
