-- One row per pair that two or more subjects recollected and more than half accepted. Where a study
-- has only one weight for a relation, that weight's threshold alone applies.
-- @result
CREATE OR REPLACE VIEW gold_standard AS
SELECT study, relation, stimulus, target, basis FROM gold_standard_at();
