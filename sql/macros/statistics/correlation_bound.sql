-- One end of the interval of the correlation r. The margin is on Fisher's z scale: negative for the
-- lower end, and positive for the upper end.
CREATE OR REPLACE MACRO correlation_bound(r, margin) AS
-- atanh is infinite at -1 and 1, so r is kept just inside them.
tanh(atanh(CASE WHEN abs(r) > 0.999999999 THEN sign(r) * 0.999999999 ELSE r END) + margin);
