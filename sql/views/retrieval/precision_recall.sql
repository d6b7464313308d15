-- One row per study, relation, retriever and recall level: the 11-point curve (Figures 5 and 6).
-- recall: The level, from 0 to 1.
-- precision: The best precision at any rank with at least this recall, averaged over stimuli.
-- @result
CREATE OR REPLACE VIEW precision_recall AS
WITH levels AS (
    SELECT
        study,
        relation,
        retriever,
        (generate_subscripts(precisions, 1) - 1) / 10 AS recall,
        unnest(precisions) AS figure
    FROM stimulus_scores
)

SELECT study, relation, retriever, recall, defined(avg(figure)) AS precision
FROM levels
GROUP BY study, relation, retriever, recall;
