-- How far the 95% interval of a mean reaches towards a limit that lies `room` away. The true mean
-- may be nearer the limit because of units at the limit, which the sample missed. Those would raise
-- the variance too, so the margin m solves m^2 = z^2 (1 - m / room) (variance + m room / units).
-- For units that score 0 or 1, this is Wilson's interval.
CREATE OR REPLACE MACRO wilson_margin(room, variance, units) AS
-- A macro has no variables. The list only serves to name the terms of a m^2 - b m - c = 0.
list_transform(
    [
        {
            'a': 1 + z_critical() ** 2 / units,
            'b': z_critical() ** 2 * (room / units - variance / greatest(room, 1e-12)),
            'c': z_critical() ** 2 * variance
        }
    ],
    lambda term: (term['b'] + sqrt(term['b'] ** 2 + 4 * term['a'] * term['c'])) / (2 * term['a'])
)[1];
