-- Pearson's correlation from a count or total weight and five sums; NULL if x or y is constant.
CREATE OR REPLACE MACRO pearson_from_sums(n, x, y, xx, yy, xy) AS
CASE WHEN n * xx - x * x > 1e-11 * n * xx + 1e-18 AND n * yy - y * y > 1e-11 * n * yy + 1e-18 THEN
    defined((n * xy - x * y) / sqrt((n * xx - x * x) * (n * yy - y * y)))
END;
