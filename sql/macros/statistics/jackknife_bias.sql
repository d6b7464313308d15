-- An aggregate: by how much the jackknife finds an estimate too high. It takes the same rows as
-- `jackknife_error`.
CREATE OR REPLACE MACRO jackknife_bias(shift) AS defined((count(*) - 1) * avg(shift));
