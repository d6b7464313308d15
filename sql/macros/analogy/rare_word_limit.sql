-- A word, or a sample of its contexts, with fewer occurrences than this (30) is too small to draw
-- conclusions from.
CREATE OR REPLACE MACRO rare_word_limit() AS 30;
