-- One row per model, method, pair set and flag of `diagnoses`: how often it goes with failure.
-- flagged_failing: How many of the flagged pairs fail.
-- unflagged_failing: How many of the unflagged pairs fail.
-- @result
CREATE OR REPLACE VIEW flag_outcomes AS
WITH diagnosed AS (
    SELECT * FROM diagnoses
)

SELECT * FROM flag_outcomes_of('diagnosed');
