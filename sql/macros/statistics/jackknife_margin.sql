-- An aggregate: half the width of the jackknife's 95% interval. It takes the same rows as
-- `jackknife_error`.
CREATE OR REPLACE MACRO jackknife_margin(shift) AS
t_critical(count(*) - 1) * jackknife_error(shift);
