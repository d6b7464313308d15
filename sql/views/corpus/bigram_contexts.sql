-- One row per word and the two words before it.
-- occurrences: How often the word follows this bigram. A word's rows add up to its frequency.
-- @order occurrences DESC
CREATE OR REPLACE VIEW bigram_contexts AS
SELECT words.word, firsts.word AS first_word, seconds.word AS second_word, counts.occurrences
FROM context_counts AS counts
INNER JOIN words ON counts.word_id = words.word_id
LEFT JOIN words AS firsts ON counts.first_id = firsts.word_id
LEFT JOIN words AS seconds ON counts.second_id = seconds.word_id;
