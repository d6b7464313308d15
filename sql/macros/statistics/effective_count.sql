-- An aggregate: how many units of equal size are worth as much as these (Kish's effective sample
-- size). Sizes 1, 1, 1 and 1 give 4; sizes 9, 1, 1 and 1 give 1.7.
CREATE OR REPLACE MACRO effective_count(size) AS defined(sum(size) ** 2 / sum(size ** 2));
