-- One row per study and relation: how the two weights correlate, over the pairs that have both (the
-- paper's Table 3). The interval is on Fisher's z scale. It treats the stimuli as a sample, and the
-- judges too where there are raw judgments. It is NULL with fewer than four judges.
-- pearson_reweighted: Pearson's correlation with each pair weighted by the inverse of its chance of
--     being judged; NULL without a design.
-- @result
CREATE OR REPLACE VIEW weight_correlations AS
WITH paired AS MATERIALIZED (
    SELECT * FROM judged_pairs
    WHERE recollection IS NOT NULL
),

by_stimuli AS MATERIALIZED (
    SELECT
        study,
        relation,
        row_number() OVER (ORDER BY study, relation) AS term,
        count(*) AS stimuli,
        effective_count(size) AS effective_stimuli,
        max(estimate) AS pearson,
        least_pearson_margin(pearson, sum(size)) AS least_margin,
        jackknife_error(shift) AS stimulus_error,
        jackknife_bias(shift) AS bias
    FROM correlation_shifts('paired')
    GROUP BY study, relation
),

numbered_influences AS (
    SELECT pairs.*, by_stimuli.term
    FROM pair_influences('paired') AS pairs
    INNER JOIN by_stimuli ON pairs.study = by_stimuli.study AND pairs.relation = by_stimuli.relation
    WHERE pairs.figure = 'pearson'
),

shifts_of_judges AS MATERIALIZED (
    SELECT *, term AS contrast FROM judge_shifts('numbered_influences')
),

margins AS (
    SELECT
        [own.study, own.relation] AS grouping_key,
        own.stimuli,
        own.bias,
        CASE WHEN by_judges.contrast IS NULL THEN 0 ELSE by_judges.margin END AS judge_margin,
        crossed_margin(own.stimulus_error, own.effective_stimuli, own.least_margin, judge_margin)
            AS margin
    FROM by_stimuli AS own
    LEFT JOIN judge_margins('shifts_of_judges') AS by_judges ON own.term = by_judges.contrast
),

shares AS (
    SELECT
        [study, relation] AS grouping_key,
        recollection_share AS x,
        relevancy_share AS y,
        1 / inclusion_probability AS w
    FROM paired
),

reweighted AS (
    SELECT
        grouping_key,
        pearson_from_sums(
            sum(w), sum(w * x), sum(w * y), sum(w * x * x), sum(w * y * y), sum(w * x * y)
        ) AS pearson
    FROM shares
    GROUP BY grouping_key
)

SELECT
    plain.grouping_key[1] AS study,
    plain.grouping_key[2] AS relation,
    plain.pairs,
    margins.stimuli,
    plain.pearson,
    weight_correlation_bound(plain.pearson, margins.bias, -margins.margin) AS pearson_low,
    weight_correlation_bound(plain.pearson, margins.bias, margins.margin) AS pearson_high,
    reweighted.pearson AS pearson_reweighted,
    plain.spearman
FROM correlations('shares') AS plain
INNER JOIN margins ON plain.grouping_key = margins.grouping_key
INNER JOIN reweighted ON plain.grouping_key = reweighted.grouping_key;
