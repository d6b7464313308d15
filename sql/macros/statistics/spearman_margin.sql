-- Half the width of the 95% interval of Spearman's correlation on Fisher's scale, with Bonett and
-- Wright's variance.
CREATE OR REPLACE MACRO spearman_margin(rho, units) AS
CASE WHEN units > 3 THEN z_critical() * sqrt((1 + rho * rho / 2) / (units - 3)) END;
