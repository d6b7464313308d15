-- The length of a vector.
CREATE OR REPLACE MACRO euclidean_length(vector) AS sqrt(list_dot_product(vector, vector));
