-- One end of the interval of the correlation r. The margin is on Fisher's z scale: negative for the
-- lower end, and positive for the upper end.
CREATE OR REPLACE MACRO correlation_bound(r, margin) AS tanh(fisher_z(r) + margin);
