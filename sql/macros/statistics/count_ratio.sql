-- The 95% interval (low, high) of the ratio of two Poisson counts, from the score test. The second
-- count must be above 0.
CREATE OR REPLACE MACRO count_ratio(first_count, second_count) AS
-- A macro has no variables. The list of one element only serves to give that element a name.
list_transform(
    [2 * first_count * second_count + z_critical() ** 2 * (first_count + second_count)],
    lambda b: {
        'low': (b - sqrt(b ** 2 - (2 * first_count * second_count) ** 2)) / (2 * second_count ** 2),
        'high': (b + sqrt(b ** 2 - (2 * first_count * second_count) ** 2)) / (2 * second_count ** 2)
    }
)[1];
