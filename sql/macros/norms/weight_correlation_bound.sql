-- One end of the interval of the two weights' correlation r, on Fisher's z scale. The margin is
-- negative for the lower end. Recollection has a long tail, which makes r too high in a small
-- study, so the interval lies around r less its `jackknife_bias`.
CREATE OR REPLACE MACRO weight_correlation_bound(r, bias, margin) AS
defined(correlation_bound(r - bias, on_fisher_scale(margin, r)));
