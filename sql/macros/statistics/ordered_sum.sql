-- An aggregate: the sum, added from the smallest number up. The last digits of a plain sum depend
-- on the order in which threads deliver the rows.
CREATE OR REPLACE MACRO ordered_sum(number) AS list_sum(list_sort(list(number)));
