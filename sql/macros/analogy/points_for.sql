-- The points that an answer earns: 1, 0.5 or 0.25 at rank 1, 2 or 3, and otherwise 0.
CREATE OR REPLACE MACRO points_for(place) AS
(CASE place WHEN 1 THEN 1 WHEN 2 THEN 0.5 WHEN 3 THEN 0.25 ELSE 0 END)::DOUBLE;
