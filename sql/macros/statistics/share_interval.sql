-- The 95% interval (low, high) of a mean between 0 and 1, from its variance over a number of units.
-- Wilson's interval at the sample size that would give this variance, which suits skewed scores.
CREATE OR REPLACE MACRO share_interval(mean, variance, units) AS
list_transform(
    [
        -- t squared over the effective sample size.
        t_critical(units - 1) ** 2
        * CASE WHEN variance > 1e-15 THEN variance / (mean * (1 - mean)) ELSE 1 / units END
    ],
    lambda k: {
        'low': (mean + k / 2 - sqrt(k * mean * (1 - mean) + k * k / 4)) / (1 + k),
        'high': (mean + k / 2 + sqrt(k * mean * (1 - mean) + k * k / 4)) / (1 + k)
    }
)[1];
