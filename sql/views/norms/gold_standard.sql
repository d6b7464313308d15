-- One row per pair that two or more subjects recollected and more than half accepted. If a study
-- has only one of the two weights for a relation, only that weight's threshold applies.
-- @result
CREATE OR REPLACE VIEW gold_standard AS
SELECT study, relation, stimulus, target, basis FROM gold_standard_at();
