-- One row per study: a body of human data, which needs no corpus.
CREATE TABLE studies (
    step_id INTEGER NOT NULL,
    study VARCHAR NOT NULL,
    is_generated BOOLEAN NOT NULL
);

-- One row per loaded file of human data and relation in it.
-- out_of: For raw responses, the number of subjects asked, if `--out-of` gave it.
-- digest: Stands for the file's rows however they were saved, so that none is loaded twice.
CREATE TABLE batches (
    step_id INTEGER NOT NULL,
    study VARCHAR NOT NULL,
    weight_kind VARCHAR NOT NULL,
    batch VARCHAR NOT NULL,
    relation VARCHAR NOT NULL,
    out_of DOUBLE,
    digest VARCHAR NOT NULL
);

-- One row per word that a subject wrote in Experiment 1, and per blank. All is as written.
-- position: The answer's place among the subject's answers to this stimulus, from 1.
-- target: The answer as written; NULL for a blank.
-- target_key: The answer's match key; NULL for a blank, or a marker such as "No more responses".
CREATE TABLE responses (
    step_id INTEGER NOT NULL,
    study VARCHAR NOT NULL,
    relation VARCHAR NOT NULL,
    batch VARCHAR NOT NULL,
    subject VARCHAR NOT NULL,
    stimulus VARCHAR NOT NULL,
    position INTEGER NOT NULL,
    target VARCHAR,
    stimulus_key VARCHAR NOT NULL,
    target_key VARCHAR
);

-- One row per pair that a subject was asked to judge in Experiment 2. All is as written.
-- position: The pair's place among those that the subject was asked, from 1.
-- judgment: The answer as written; NULL for a blank.
-- is_related: What the answer means; NULL for a blank.
CREATE TABLE judgments (
    step_id INTEGER NOT NULL,
    study VARCHAR NOT NULL,
    relation VARCHAR NOT NULL,
    batch VARCHAR NOT NULL,
    subject VARCHAR NOT NULL,
    stimulus VARCHAR NOT NULL,
    target VARCHAR NOT NULL,
    position INTEGER NOT NULL,
    judgment VARCHAR,
    is_related BOOLEAN,
    stimulus_key VARCHAR NOT NULL,
    target_key VARCHAR NOT NULL
);

-- One row per batch and pair, from files of counts or mean ratings.
CREATE TABLE loaded_weights (
    step_id INTEGER NOT NULL,
    study VARCHAR NOT NULL,
    weight_kind VARCHAR NOT NULL,
    relation VARCHAR NOT NULL,
    stimulus_key VARCHAR NOT NULL,
    target_key VARCHAR NOT NULL,
    weight DOUBLE NOT NULL,
    out_of DOUBLE NOT NULL
);

-- One row per loaded file and match key in it, with the spelling to show for that key.
-- word: The key's first spelling in the file, in its own case.
-- reading: Its reading in katakana, for Japanese words in raw responses.
CREATE TABLE written_words (
    step_id INTEGER NOT NULL,
    study VARCHAR NOT NULL,
    match_key VARCHAR NOT NULL,
    word VARCHAR NOT NULL,
    reading VARCHAR
);

-- One row per spelling of a target that counts as another word.
-- variant_key: The match key of the spelling that is merged.
-- word_key: The match key of the word that it counts as.
CREATE TABLE spellings (
    step_id INTEGER NOT NULL,
    study VARCHAR NOT NULL,
    variant_key VARCHAR NOT NULL,
    word_key VARCHAR NOT NULL
);

-- One row per subject whose answers are kept, but not counted.
-- batch_id: The step that loaded the subject's batch.
-- reason: Why, as the user gave it.
CREATE TABLE excluded_subjects (
    step_id INTEGER NOT NULL,
    batch_id INTEGER NOT NULL,
    subject VARCHAR NOT NULL,
    reason VARCHAR
);

-- One row per pair chosen for Experiment 2, as stored. `sampled_pairs` spells it out.
-- inclusion_probability: Its chance of being chosen; NULL if a loaded file did not give it.
CREATE TABLE design_pairs (
    step_id INTEGER NOT NULL,
    study VARCHAR NOT NULL,
    relation VARCHAR NOT NULL,
    stimulus_key VARCHAR NOT NULL,
    target_key VARCHAR NOT NULL,
    stratum VARCHAR NOT NULL,
    inclusion_probability DOUBLE
);
