-- The gold standard's threshold for relevancy: the weight is above this share (0.5) of `out_of`.
-- To try another value, call `gold_standard_at`.
CREATE OR REPLACE MACRO gold_relevancy_above() AS 0.5;
