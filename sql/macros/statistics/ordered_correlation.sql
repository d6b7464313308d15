-- An aggregate: Pearson's correlation, or NULL if x or y is constant. The rows are sorted first, so
-- that the last digits do not depend on the order in which threads deliver them.
CREATE OR REPLACE MACRO ordered_correlation(x, y) AS defined(corr(x, y ORDER BY x, y));
