-- Converts a margin around the correlation r to Fisher's z scale, by the delta method. The result
-- is for `correlation_bound`.
CREATE OR REPLACE MACRO on_fisher_scale(margin, r) AS margin / greatest(1 - r ** 2, 1e-12);
