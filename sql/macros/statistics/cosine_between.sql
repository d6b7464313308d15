-- The cosine between two vectors, or NULL if one of them has no length.
CREATE OR REPLACE MACRO cosine_between(one, other) AS
defined(list_dot_product(one, other) / nullif(euclidean_length(one) * euclidean_length(other), 0));
