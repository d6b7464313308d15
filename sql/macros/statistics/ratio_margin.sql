-- Half the width of the 95% interval of the log of a ratio of two standard deviations of score sums.
-- `variance` is that of the log, and `level` is the mean points.
-- Near a level of 0 or 1, a few pairs make all of the spread, and a sample often lacks them. So the
-- variance gains a tenth of the scores' squared skewness over the number of pairs, with the skewness
-- that they would have if each were 0 or 1. The tenth was chosen by simulation.
CREATE OR REPLACE MACRO ratio_margin(variance, pairs, level) AS
t_critical(pairs - 1)
* sqrt(variance + 0.1 * (1 - 2 * level) ** 2 / nullif(level * (1 - level), 0) / pairs);
