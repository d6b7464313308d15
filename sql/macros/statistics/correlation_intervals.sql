-- Pearson's correlation for each group, with its 95% interval. Takes the name of a table with the
-- columns grouping_key, x, y, is_ranked and covariates. For Spearman's correlation, x and y are
-- ranks. For a partial one they are residuals, and `covariates` counts what was held constant.
-- The interval is Fisher's or the jackknife's, whichever is wider: Fisher's is too narrow for
-- skewed scores. There is none if x or y would be constant without one of the rows.
CREATE OR REPLACE MACRO correlation_intervals(observations) AS TABLE
WITH sums AS (
    SELECT
        grouping_key,
        count(*) AS n,
        ordered_sum(x) AS x,
        ordered_sum(y) AS y,
        ordered_sum(x * x) AS xx,
        ordered_sum(y * y) AS yy,
        ordered_sum(x * y) AS xy
    FROM query_table(observations)
    GROUP BY grouping_key
),

without_each_row AS (
    SELECT
        own.grouping_key,
        own.is_ranked,
        own.covariates,
        pearson_from_sums(sums.n, sums.x, sums.y, sums.xx, sums.yy, sums.xy) AS correlation,
        pearson_from_sums(
            sums.n - 1, sums.x - own.x, sums.y - own.y,
            sums.xx - own.x * own.x, sums.yy - own.y * own.y, sums.xy - own.x * own.y
        ) AS correlation_of_others
    FROM query_table(observations) AS own
    INNER JOIN sums ON own.grouping_key = sums.grouping_key
),

margins AS (
    SELECT
        grouping_key,
        count(*) AS pairs,
        correlation,
        CASE
            WHEN is_ranked THEN spearman_margin(correlation, pairs - covariates)
            ELSE pearson_margin(pairs, covariates)
        END AS by_fisher,
        z_critical() * jackknife_error(fisher_z(correlation_of_others)) AS by_jackknife,
        CASE
            WHEN by_fisher IS NOT NULL AND by_jackknife IS NOT NULL
                THEN greatest(by_fisher, by_jackknife)
        END AS margin
    FROM without_each_row
    GROUP BY grouping_key, is_ranked, covariates, correlation
)

SELECT
    grouping_key,
    pairs,
    correlation,
    correlation_bound(correlation, -margin) AS correlation_low,
    correlation_bound(correlation, margin) AS correlation_high
FROM margins;
