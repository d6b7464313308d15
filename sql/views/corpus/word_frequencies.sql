-- One row per word of the corpus, with its frequency.
-- rank: 1 for the commonest word. Words of equal frequency are ordered by spelling.
-- @order rank
-- @result
CREATE OR REPLACE VIEW word_frequencies AS
SELECT word, occurrences, row_number() OVER (ORDER BY occurrences DESC, word ASC) AS rank, word_id
FROM words;
