-- A number held between two limits. NULL stays NULL.
CREATE OR REPLACE MACRO clamped(number, low, high) AS
CASE WHEN number < low THEN low WHEN number > high THEN high ELSE number END;
