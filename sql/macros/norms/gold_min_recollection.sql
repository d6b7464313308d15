-- The gold standard's threshold for recollection: at least this many subjects (2) wrote the pair.
-- To try another value, call `gold_standard_at`.
CREATE OR REPLACE MACRO gold_min_recollection() AS 2;
