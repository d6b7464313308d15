-- One row per sentence model, or family that was read in context: what made its vectors.
-- hub_name: The model's name on the hub; NULL for a folder.
-- revision: The hub's commit hash; NULL for a folder, whose digests are in `step_sources`.
-- model_type: The architecture, such as bert or gpt2.
-- last_layer: The number of the model's last layer. A sentence model's vectors come from it.
-- pooling: How the states of the pieces became one vector.
-- prompt: The text that a sentence model read before each word.
-- precision: The type of the numbers that it computed with.
-- device: Where it ran, such as cpu or cuda.
-- versions: Versions of the libraries that ran it, as JSON text.
-- @result
CREATE TABLE encoders (
    step_id INTEGER NOT NULL,
    family VARCHAR NOT NULL,
    hub_name VARCHAR,
    revision VARCHAR,
    model_type VARCHAR,
    last_layer INTEGER,
    pooling VARCHAR,
    prompt VARCHAR,
    precision VARCHAR NOT NULL,
    device VARCHAR NOT NULL,
    versions VARCHAR NOT NULL
);

-- One row per family that was read in context, word, and sentence that the word was read in.
-- sentence_id: The sentence: see `sentences`.
-- position: The word's place in the sentence, from 1.
-- pieces: How many of the model's pieces overlap the word. With 0, the reading is not used.
-- crosses_edge: Whether one of them also covers a part of another word.
-- has_unknown_piece: Whether one of them is the model's unknown piece, such as [UNK].
-- @order family, word, sentence_id
CREATE TABLE word_readings (
    step_id INTEGER NOT NULL,
    family VARCHAR NOT NULL,
    word VARCHAR NOT NULL,
    sentence_id BIGINT NOT NULL,
    position INTEGER NOT NULL,
    pieces INTEGER NOT NULL,
    crosses_edge BOOLEAN NOT NULL,
    has_unknown_piece BOOLEAN NOT NULL
);

ALTER TABLE models ADD COLUMN layer INTEGER;
