-- One row per word pair, if there is a corpus: how far the two words share their preceding bigrams.
-- 0 means no context in common, 1 the same distribution, and NULL that a word does not occur.
-- @order pair_id
-- @result
CREATE OR REPLACE VIEW histogram_intersections AS
SELECT pairs.pair_set, pairs.word, pairs.answer, found.intersection, pairs.pair_id
FROM word_pairs AS pairs
LEFT JOIN bigram_intersections('word_pairs') AS found
    ON pairs.word = found.word AND pairs.answer = found.answer
WHERE has_corpus();
