-- The 97.5th percentile of Student's t with the given degrees of freedom, to within 0.2%.
-- Exact for 1 and 2, and a Cornish-Fisher series from 3 on.
CREATE OR REPLACE MACRO t_critical(df) AS
CASE
    WHEN df = 1 THEN 12.706205::DOUBLE
    WHEN df = 2 THEN 4.302653::DOUBLE
    WHEN df > 2
        THEN z_critical() + (2.372271 + (2.822499 + (2.555850 + 1.589534 / df) / df) / df) / df
END;
