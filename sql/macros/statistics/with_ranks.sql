-- The rows of a table with the columns grouping_key, x and y, and their ranks within each group as
-- x_rank and y_rank. Rows that lack x or y are left out, and tied values share their mean rank.
CREATE OR REPLACE MACRO with_ranks(unranked) AS TABLE
SELECT
    *,
    -- The mean of the first and the last rank of the tied values.
    (rank() OVER by_x + count(*) OVER by_x) / 2 AS x_rank,
    (rank() OVER by_y + count(*) OVER by_y) / 2 AS y_rank
FROM query_table(unranked)
WHERE x IS NOT NULL AND y IS NOT NULL
WINDOW
    by_x AS (PARTITION BY grouping_key ORDER BY x),
    by_y AS (PARTITION BY grouping_key ORDER BY y);
