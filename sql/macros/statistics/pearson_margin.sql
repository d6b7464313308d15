-- Half the width of the 95% interval of Pearson's correlation, on Fisher's z scale. `covariates` is
-- the number of variables that a partial correlation holds constant, and 0 for a plain one.
CREATE OR REPLACE MACRO pearson_margin(units, covariates) AS
CASE WHEN units - covariates > 3 THEN z_critical() / sqrt(units - covariates - 3) END;
