-- One row per question with an example, placed in the matrix of the paper's Tables 3 and 4.
-- pairs: How many pairs the set has.
-- asked_place: The row: the asked pair's place by `as_question`, best first.
-- example_place: The column: the example's place by `as_example`, best first.
-- rank: D's rank in the whole vocabulary.
-- @order model, method, pair_set, asked_place, example_place
CREATE OR REPLACE VIEW points_matrix AS
SELECT
    ranks.model,
    ranks.method,
    ranks.pair_set,
    asked.pairs,
    asked.question_place AS asked_place,
    example.example_place,
    example.word AS a,
    example.answer AS b,
    asked.word AS c,
    asked.answer AS d,
    ranks.rank,
    points_for(ranks.rank) AS points,
    ranks.candidates
FROM analogy_ranks AS ranks
INNER JOIN score_places AS asked
    ON
        ranks.model = asked.model AND ranks.method = asked.method
        AND ranks.asked_pair_id = asked.pair_id
INNER JOIN score_places AS example
    ON
        ranks.model = example.model AND ranks.method = example.method
        AND ranks.example_pair_id = example.pair_id;
