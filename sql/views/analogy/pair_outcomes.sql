-- One row per model, method and pair asked: whether it succeeds. `diagnoses` has the same outcomes
-- with their evidence, and takes longer.
-- share: The share of the possible points that the pair earns; NULL if the model lacks the words.
-- candidates: How many words competed to be the answer.
-- @order method, pair_id, family, layer, model
CREATE OR REPLACE VIEW pair_outcomes AS
SELECT
    sums.model,
    models.family,
    models.layer,
    sums.method,
    sums.pair_set,
    sums.word,
    sums.answer,
    outcome_of(sums.as_question, sums.answered) AS outcome,
    sums.as_question / nullif(sums.answered, 0) AS share,
    competing.candidates,
    competing.candidate_set,
    sums.pair_id
FROM score_sums AS sums
INNER JOIN models ON sums.model = models.model
INNER JOIN run_candidates AS competing
    ON
        sums.model = competing.model
        AND sums.method = competing.method
        AND sums.pair_set = competing.pair_set
WHERE sums.questions > 0;
