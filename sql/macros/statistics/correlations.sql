-- Pearson's and Spearman's correlations for each group. Takes the name of a table with the columns
-- grouping_key, x and y. Rows that lack x or y are left out, and tied values share their mean rank.
CREATE OR REPLACE MACRO correlations(observations) AS TABLE
SELECT
    grouping_key,
    count(*) AS pairs,
    ordered_correlation(x, y) AS pearson,
    ordered_correlation(x_rank, y_rank) AS spearman
FROM with_ranks(observations)
GROUP BY grouping_key;
