-- One row per model, method and pair set that has been asked: which words competed to be the
-- answer. All methods of one model and pair set have the same candidates.
-- candidates: How many words competed.
-- digest: What `digest_of_words` gives for the words.
-- @order pair_set, method, step_id
-- @result
CREATE OR REPLACE VIEW run_candidates AS
WITH runs AS MATERIALIZED (
    SELECT DISTINCT step_id, model, method, pair_set FROM analogy_ranks
),

-- Release 0.1.0 did not record the candidates. They were all words of the model.
unrecorded AS (
    SELECT model, digest_of_words(word) AS digest
    FROM vectors
    WHERE model IN (SELECT runs.model FROM runs ANTI JOIN candidate_sets USING (step_id))
    GROUP BY model
),

described AS (
    SELECT
        runs.*,
        models.vocabulary,
        recorded.candidates_of,
        coalesce(recorded.candidates, models.vocabulary) AS candidates,
        coalesce(recorded.digest, unrecorded.digest) AS digest
    FROM runs
    LEFT JOIN models ON runs.model = models.model
    LEFT JOIN candidate_sets AS recorded ON runs.step_id = recorded.step_id
    LEFT JOIN unrecorded ON runs.model = unrecorded.model
)

SELECT
    model,
    method,
    pair_set,
    candidates,
    dense_rank() OVER (ORDER BY candidates, digest) AS candidate_set,
    candidates_of,
    candidates < vocabulary AS is_restricted,
    digest,
    step_id
FROM described;
