-- Fisher's z of the correlation r. It would be infinite at -1 and 1, so r is kept just inside them.
CREATE OR REPLACE MACRO fisher_z(r) AS
atanh(CASE WHEN abs(r) > 0.999999999 THEN sign(r) * 0.999999999 ELSE r END);
