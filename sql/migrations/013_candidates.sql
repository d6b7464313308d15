-- One row per run of analogies: which words competed to be the answer. A run of release 0.1.0 has
-- no row, and was among all words of its model. `run_candidates` has a row for every run.
-- candidates: How many words competed.
-- shared_with: The asked models or families that lack some words of `candidates_of`. Those words
--     did not compete.
-- digest: What `digest_of_words` gives for the words.
CREATE TABLE candidate_sets (
    step_id INTEGER NOT NULL,
    candidates INTEGER NOT NULL,
    candidates_of VARCHAR,
    shared_with VARCHAR[] NOT NULL,
    digest VARCHAR NOT NULL
);
