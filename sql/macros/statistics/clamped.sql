-- The number, limited to the range from low to high. NULL stays NULL, and a NULL limit is no limit.
CREATE OR REPLACE MACRO clamped(number, low, high) AS
CASE WHEN number < low THEN low WHEN number > high THEN high ELSE number END;
