-- One row per family that was read in context: how well its pieces fit the corpus's words.
-- A reading is one word in one sentence.
-- words: How many words were read.
-- sentences: In how many different sentences.
-- readings: How many readings there are.
-- mean_pieces: The mean number of pieces in a reading.
-- crossing_share: The share of the readings in which a piece crosses the word's edge.
-- unknown_readings: How many readings have an unknown piece, such as [UNK].
-- unknown_words: How many words have such a reading.
-- @result
CREATE OR REPLACE VIEW reading_summaries AS
SELECT
    family,
    count(DISTINCT word) AS words,
    count(DISTINCT sentence_id) AS sentences,
    count(*) AS readings,
    sum(pieces) / count(*) AS mean_pieces,
    count(*) FILTER (crosses_edge) / count(*) AS crossing_share,
    count(*) FILTER (has_unknown_piece) AS unknown_readings,
    count(DISTINCT word) FILTER (has_unknown_piece) AS unknown_words
FROM word_readings
WHERE pieces > 0
GROUP BY family;
