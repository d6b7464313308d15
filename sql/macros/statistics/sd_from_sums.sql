-- The sample standard deviation of x, from its count n, its sum x and its sum of squares xx.
CREATE OR REPLACE MACRO sd_from_sums(n, x, xx) AS
defined(sqrt(greatest(n * xx - x * x, 0) / nullif(n * (n - 1), 0)));
