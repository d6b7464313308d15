-- One end of the interval of a difference in mean points, which lies between -1 and 1. The margin
-- is negative for the lower end, and positive for the upper end.
CREATE OR REPLACE MACRO difference_bound(difference, margin) AS
defined(clamped(difference + margin, -1, 1));
