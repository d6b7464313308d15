-- How far the 95% interval of mean points reaches on one side. `room` is the distance from the mean
-- to 0 for the lower side, and to 1 for the upper side. The margin is Student's or Wilson's,
-- whichever is wider: Student's is too narrow on the side where skewed scores have their long tail.
CREATE OR REPLACE MACRO score_margin(room, variance, pairs) AS
CASE WHEN variance IS NOT NULL THEN
    least(
        room, greatest(t_critical(pairs - 1) * sqrt(variance), wilson_margin(room, variance, pairs))
    )
END;
