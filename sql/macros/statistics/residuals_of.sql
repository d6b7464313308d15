-- What is left of a list of numbers after a regression, through the origin, on another list. If the
-- other list is all zeros but for rounding errors, nothing is taken away.
CREATE OR REPLACE MACRO residuals_of(numbers, covariate) AS
-- A macro has no variables. The list of one element only serves to name the slope.
list_transform(
    [
        CASE
            WHEN euclidean_length(covariate) < 1e-9 THEN 0
            ELSE list_dot_product(numbers, covariate) / list_dot_product(covariate, covariate)
        END
    ],
    lambda slope: list_transform(list_zip(numbers, covariate), lambda two: two[1] - slope * two[2])
)[1];
