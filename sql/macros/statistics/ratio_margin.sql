-- Half the width of the 95% interval of the log of a ratio of two standard deviations of score
-- sums. `variance` is that of the log, and `level` is the mean points.
-- Near a level of 0 or 1, a few pairs make all of the spread, and a sample often lacks them. So the
-- variance gains a term: the squared skewness of scores that are all 0 or 1, over the number of
-- pairs. Its weight of 0.1 was chosen by simulation.
CREATE OR REPLACE MACRO ratio_margin(variance, pairs, level) AS
t_critical(pairs - 1)
* sqrt(variance + 0.1 * (1 - 2 * level) ** 2 / nullif(level * (1 - level), 0) / pairs);
