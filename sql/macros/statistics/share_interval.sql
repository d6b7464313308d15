-- The 95% interval (low, high) of a mean between 0 and 1, given the variance of that mean and the
-- number of units, such as pairs or stimuli.
-- It is Wilson's interval for the sample size that would give this variance, which suits skewed
-- scores.
CREATE OR REPLACE MACRO share_interval(mean, variance, units) AS
-- A macro has no variables. The list of one element only serves to give that element the name k.
list_transform(
    [
        -- k is t squared over the effective sample size. With no variance, that size is `units`.
        t_critical(units - 1) ** 2
        * CASE WHEN variance > 1e-15 THEN variance / (mean * (1 - mean)) ELSE 1 / units END
    ],
    lambda k: {
        'low': (mean + k / 2 - sqrt(k * mean * (1 - mean) + k * k / 4)) / (1 + k),
        'high': (mean + k / 2 + sqrt(k * mean * (1 - mean) + k * k / 4)) / (1 + k)
    }
)[1];
