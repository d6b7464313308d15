-- One row per model, method and pair set: its score, with an interval from a jackknife over pairs.
-- accuracy: The share of all questions with D first; NULL if none could be answered.
-- accuracy_answered: The share with D first, among the questions that the model has the words for.
-- points_answered: Points per question that the model has the words for.
-- baseline: The mean points of the method `neighbour`, which ignores the example. A useful method
--     scores higher.
-- gain: How many more points a question earns than `neighbour` earns for the same pair. Only
--     questions that the model has the words for count. NULL for `neighbour` itself. Its interval
--     needs five pairs.
-- honest_points: The mean points if A, B and C may be answers too. NULL if release 0.1.0 asked the
--     questions.
-- candidates: How many words competed to be the answer. With fewer, a score is easier to get.
-- @order pair_set, method, rtrim(model, '0123456789'), len(model), model
-- @result
CREATE OR REPLACE VIEW analogy_scores AS
SELECT scores.*, competing.candidates, competing.candidate_set
FROM scores_of_runs() AS scores
INNER JOIN run_candidates AS competing USING (model, method, pair_set);
