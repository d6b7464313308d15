-- The vector scaled to length 1.
CREATE OR REPLACE MACRO unit_vector(vector) AS
-- A macro has no variables. The list of one element only serves to compute the length once.
list_transform(
    [euclidean_length(vector::DOUBLE[])], lambda size: list_transform(vector, lambda x: x / size)
)[1];
