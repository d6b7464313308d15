-- The 97.5th percentile of the normal distribution, for 95% intervals.
CREATE OR REPLACE MACRO z_critical() AS 1.959964;
