-- x times its natural logarithm, and 0 at 0.
CREATE OR REPLACE MACRO x_log_x(x) AS CASE WHEN x > 0 THEN x * ln(x) ELSE 0 END;
