-- Pearson's correlation from n, the count or total weight, and the sums of x, y, x * x, y * y and x
-- * y. It is NULL if x or y is constant.
CREATE OR REPLACE MACRO pearson_from_sums(n, x, y, xx, yy, xy) AS
CASE WHEN varies_by_sums(n, x, xx) AND varies_by_sums(n, y, yy) THEN
    defined((n * xy - x * y) / sqrt((n * xx - x * x) * (n * yy - y * y)))
END;
