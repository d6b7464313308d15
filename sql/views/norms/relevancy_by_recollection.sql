-- One row per study, relation and recollection weight: how those pairs were judged (Figures 1 to
-- 3).
-- mean_relevancy: Their mean relevancy weight.
-- mean_share: The mean of relevancy divided by `out_of`.
-- @result
CREATE OR REPLACE VIEW relevancy_by_recollection AS
SELECT
    study,
    relation,
    recollection,
    count(*) AS pairs,
    defined(avg(relevancy)) AS mean_relevancy,
    defined(avg(relevancy_share)) AS mean_share
FROM judged_pairs
WHERE recollection IS NOT NULL
GROUP BY study, relation, recollection;
