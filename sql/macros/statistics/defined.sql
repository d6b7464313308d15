-- NULL in place of NaN or infinity, such as the correlation of a constant. Rounds to 12 places,
-- because the last digits of a sum depend on the order in which threads add it up.
CREATE OR REPLACE MACRO defined(number) AS
CASE WHEN isfinite(number) THEN round(number, 12) END;
