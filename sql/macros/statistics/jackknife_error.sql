-- An aggregate: the jackknife's standard error, from each unit's shift. NULL if one is undefined.
CREATE OR REPLACE MACRO jackknife_error(shift) AS
CASE WHEN count(shift) = count(*) AND count(*) > 1 THEN sqrt((count(*) - 1) * var_pop(shift)) END;
