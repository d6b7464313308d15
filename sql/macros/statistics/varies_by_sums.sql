-- Whether x varies by more than rounding error, given its count n, its sum x and its sum of squares
-- xx.
CREATE OR REPLACE MACRO varies_by_sums(n, x, xx) AS n * xx - x * x > 1e-11 * n * xx + 1e-18;
