-- One row per set of word vectors. A training run makes a family: one model per seed and part.
-- trainer: What made the vectors: a trainer, or the format of the file they were loaded from.
-- dimensions: The length of each vector.
-- vocabulary: How many words have a vector.
-- architecture: cbow or skipgram. This and the settings after it are NULL for a loaded model.
-- window_size: Words of context on a side.
-- context: both, or preceding.
-- epochs: Passes over the text.
-- negative: Negative samples.
-- min_count: Rarer words got no vector.
-- sample: The threshold for subsampling common words.
-- learning_rate: The rate at the start.
-- @result
CREATE TABLE models (
    step_id INTEGER NOT NULL,
    model VARCHAR NOT NULL,
    family VARCHAR NOT NULL,
    seed BIGINT,
    part VARCHAR,
    trainer VARCHAR NOT NULL,
    dimensions INTEGER NOT NULL,
    vocabulary INTEGER NOT NULL,
    architecture VARCHAR,
    window_size INTEGER,
    context VARCHAR,
    epochs INTEGER,
    negative INTEGER,
    min_count INTEGER,
    sample DOUBLE,
    learning_rate DOUBLE
);

-- One row per model and word.
-- position: The word's row in the model, from 0: most frequent first, or as in the loaded file.
--     Ties in any ranking go to the earlier row.
-- vector: The vector as trained or loaded, not scaled. Always finite and never zero.
-- @order model, position
CREATE TABLE vectors (
    step_id INTEGER NOT NULL,
    model VARCHAR NOT NULL,
    position INTEGER NOT NULL,
    word VARCHAR NOT NULL,
    match_key VARCHAR NOT NULL,
    vector FLOAT[] NOT NULL
);

-- One row per part of a composed model. A verb's or adjective's vector is the sum of its parts.
-- kind: base, auxiliary or own.
-- name: The base form, the word whose own part this is, or the auxiliary's lemma. One that ends a
--     word in an inflected form also has its last character: ない-く for 行かなく.
-- vector: The part's vector.
CREATE TABLE vector_parts (
    step_id INTEGER NOT NULL,
    model VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    vector FLOAT[] NOT NULL
);

-- One row per composed word and part of it. Join `vector_parts` on model, kind and name.
-- kind: base, auxiliary or own.
-- name: The part's name in `vector_parts`.
CREATE TABLE word_parts (
    step_id INTEGER NOT NULL,
    model VARCHAR NOT NULL,
    word VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    name VARCHAR NOT NULL
);
