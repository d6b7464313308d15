-- One row per model: how far its verbs agree with the paper's Table 5.
-- score_pearson: Pearson's correlation of the two score sums.
-- intersection_pearson: Pearson's correlation of the two intersections.
-- @result
CREATE OR REPLACE VIEW published_agreement AS
SELECT
    model,
    count(*) AS pairs,
    ordered_correlation(score_sum, published_score_sum) AS score_pearson,
    ordered_correlation(intersection, published_intersection) AS intersection_pearson
FROM published_comparison
GROUP BY model;
