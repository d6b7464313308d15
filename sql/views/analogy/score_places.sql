-- One row per model, method and pair: its place in each of its two roles (the paper's Figure 2).
-- pairs: How many pairs the set has.
-- question_place: 1 for the highest `as_question`. Ties go to the earlier pair.
-- example_place: 1 for the highest `as_example`.
-- @order model, method, pair_set, question_place
CREATE OR REPLACE VIEW score_places AS
SELECT
    sums.model,
    sums.method,
    sums.pair_set,
    sums.word,
    sums.answer,
    sums.as_question,
    row_number() OVER (run ORDER BY sums.as_question DESC, sums.pair_id ASC) AS question_place,
    sums.as_example,
    row_number() OVER (run ORDER BY sums.as_example DESC, sums.pair_id ASC) AS example_place,
    frequencies.word_rank,
    frequencies.answer_rank,
    count(*) OVER run AS pairs,
    sums.pair_id
FROM score_sums AS sums
LEFT JOIN pair_frequencies AS frequencies ON sums.pair_id = frequencies.pair_id
WINDOW run AS (PARTITION BY sums.model, sums.method, sums.pair_set);
