-- One end of a correlation's interval: a signed margin is added on Fisher's z scale.
CREATE OR REPLACE MACRO correlation_bound(r, margin) AS
tanh(atanh(CASE WHEN abs(r) > 0.999999999 THEN sign(r) * 0.999999999 ELSE r END) + margin);
