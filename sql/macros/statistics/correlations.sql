-- Pearson's and Spearman's correlations for each group. Takes the name of a table with the columns
-- grouping_key, x and y. Rows that lack x or y are left out, and tied values share their mean rank.
CREATE OR REPLACE MACRO correlations(observations) AS TABLE
WITH ranked AS (
    SELECT
        grouping_key,
        x,
        y,
        -- The first rank of the tied values plus their last rank is twice their mean rank.
        -- Doubling does not change a correlation.
        rank() OVER by_x + count(*) OVER by_x AS x_rank,
        rank() OVER by_y + count(*) OVER by_y AS y_rank
    FROM query_table(observations)
    WHERE x IS NOT NULL AND y IS NOT NULL
    WINDOW
        by_x AS (PARTITION BY grouping_key ORDER BY x),
        by_y AS (PARTITION BY grouping_key ORDER BY y)
)

SELECT
    grouping_key,
    count(*) AS pairs,
    defined(corr(x, y)) AS pearson,
    defined(corr(x_rank, y_rank)) AS spearman
FROM ranked
GROUP BY grouping_key;
