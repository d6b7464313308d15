-- One row per study, relation and relevancy weight: how many controls got it (Figure 4).
-- Controls come only from a design, and are never inferred.
-- pairs: How many controls have this weight.
-- @result
CREATE OR REPLACE VIEW control_relevancy AS
SELECT study, relation, relevancy, out_of, count(*) AS pairs
FROM judged_pairs
WHERE is_control
GROUP BY study, relation, relevancy, out_of;
