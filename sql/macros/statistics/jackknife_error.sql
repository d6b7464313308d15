-- An aggregate: the jackknife's standard error. Give it one row per unit, where `shift` is how the
-- estimate changes when that unit is left out. The result is NULL if any shift is NULL.
CREATE OR REPLACE MACRO jackknife_error(shift) AS
CASE WHEN count(shift) = count(*) AND count(*) > 1 THEN
    -- Sorting makes the last digits independent of the order in which threads deliver the rows.
    sqrt((count(*) - 1) * list_var_pop(list_sort(list(shift))))
END;
