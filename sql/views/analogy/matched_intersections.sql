-- One row per word pair whose words occur: its intersection with frequency allowed for.
-- The macro `sampled_intersections` says how the samples are drawn, and takes another seed.
-- @order pair_id
-- @result
CREATE OR REPLACE VIEW matched_intersections AS
SELECT
    pairs.pair_set,
    pairs.word,
    pairs.answer,
    found.sample_size,
    found.matched_intersection,
    found.ceiling,
    found.share_of_ceiling,
    pairs.pair_id
FROM word_pairs AS pairs
INNER JOIN sampled_intersections('word_pairs') AS found
    ON pairs.word = found.word AND pairs.answer = found.answer;
