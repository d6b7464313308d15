-- The margin that Pearson's r would have over independent pairs with normal weights. No interval of
-- the two weights is narrower. Recollection has a long tail, and a sample that misses the tail has
-- both a higher r and a smaller jackknife error than it should.
CREATE OR REPLACE MACRO least_pearson_margin(r, pairs) AS (1 - r ** 2) * pearson_margin(pairs, 0);
