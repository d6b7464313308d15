-- The number, or NULL if it is NaN or infinite, as the correlation with a constant is. It is
-- rounded to 12 places, because the last digits of a sum depend on the order in which threads add
-- it up.
CREATE OR REPLACE MACRO defined(number) AS
CASE WHEN isfinite(number) THEN round(number, 12) END;
