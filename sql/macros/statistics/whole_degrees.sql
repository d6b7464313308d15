-- Estimated degrees of freedom as `t_critical` needs them: a whole number, and at least 1.
CREATE OR REPLACE MACRO whole_degrees(df) AS greatest(round(df), 1);
