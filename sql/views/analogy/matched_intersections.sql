-- One row per word pair whose words occur in the corpus: its intersection in samples of equal size,
-- which removes the effect of frequency. The macro `sampled_intersections` describes the samples,
-- and can draw them with another seed.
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
    pairs.pair_id,
    found.share_of_ceiling_low,
    found.share_of_ceiling_high
FROM word_pairs AS pairs
INNER JOIN sampled_intersections('word_pairs') AS found
    ON pairs.word = found.word AND pairs.answer = found.answer;
