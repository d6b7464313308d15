-- Half the width of the 95% interval of a difference in mean points, with the pair as the unit.
-- `variance` is that of the difference, and `level` is the mean points of both sides together. The
-- margin is NULL with fewer than five pairs.
-- Near a level of 0 or 1, a few pairs make all of the difference, and a sample often lacks them. So
-- the variance gains that of one more pair, which differs by up to half a point.
CREATE OR REPLACE MACRO difference_margin(variance, pairs, level) AS
CASE WHEN pairs >= 5 THEN t_critical(pairs - 1) * sqrt(variance + ((level - 0.5) / pairs) ** 2) END;
