-- One row per run of analogies: which words competed to be the answer.
-- candidates: How many words competed.
CREATE TABLE candidate_sets (step_id INTEGER NOT NULL, candidates INTEGER NOT NULL);
