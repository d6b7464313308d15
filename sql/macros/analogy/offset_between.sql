-- The vector that leads from the first vector to the second.
CREATE OR REPLACE MACRO offset_between(origin, goal) AS
list_transform(list_zip(origin, goal), lambda ends: ends[2] - ends[1]);
