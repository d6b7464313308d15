-- One row per study and relation: how the two weights correlate, over the pairs that have both (the
-- paper's Table 3). The interval comes from a jackknife over stimuli, on Fisher's z scale.
-- pearson_reweighted: Pearson's correlation with each pair weighted by the inverse of its chance of
--     being judged; NULL without a design.
-- @result
CREATE OR REPLACE VIEW weight_correlations AS
WITH paired AS MATERIALIZED (
    SELECT
        *,
        [study, relation] AS grouping_key,
        recollection_share AS x,
        relevancy_share AS y,
        1 / inclusion_probability AS w
    FROM judged_pairs
    WHERE recollection IS NOT NULL
),

margins AS (
    SELECT
        [study, relation] AS grouping_key,
        count(*) AS stimuli,
        on_fisher_scale(jackknife_margin(shift), max(estimate)) AS margin
    FROM correlation_shifts('paired')
    GROUP BY study, relation
),

reweighted AS (
    SELECT
        grouping_key,
        pearson_from_sums(
            sum(w), sum(w * x), sum(w * y), sum(w * x * x), sum(w * y * y), sum(w * x * y)
        ) AS pearson
    FROM paired
    GROUP BY grouping_key
)

SELECT
    plain.grouping_key[1] AS study,
    plain.grouping_key[2] AS relation,
    plain.pairs,
    margins.stimuli,
    plain.pearson,
    defined(correlation_bound(plain.pearson, -margins.margin)) AS pearson_low,
    defined(correlation_bound(plain.pearson, margins.margin)) AS pearson_high,
    reweighted.pearson AS pearson_reweighted,
    plain.spearman
FROM correlations('paired') AS plain
INNER JOIN margins ON plain.grouping_key = margins.grouping_key
INNER JOIN reweighted ON plain.grouping_key = reweighted.grouping_key;
