-- One row per thesaurus or dictionary.
-- kind: thesaurus or dictionary.
CREATE TABLE lexicons (
    step_id INTEGER NOT NULL,
    lexicon VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    is_generated BOOLEAN NOT NULL
);

-- One row per lexicon and match key. Entries whose keys collide are merged.
-- position: The word's place in order of first appearance, from 0.
CREATE TABLE lexicon_words (
    step_id INTEGER NOT NULL,
    lexicon VARCHAR NOT NULL,
    position INTEGER NOT NULL,
    word VARCHAR NOT NULL,
    match_key VARCHAR NOT NULL
);

-- One row per thesaurus, word and category.
-- position: The word's place in `lexicon_words`.
-- category: The category, as text.
CREATE TABLE thesaurus_entries (
    step_id INTEGER NOT NULL,
    lexicon VARCHAR NOT NULL,
    position INTEGER NOT NULL,
    category VARCHAR NOT NULL
);

-- One row per dictionary, word and definition.
-- position: The word's place in `lexicon_words`.
-- definition: The definition as written.
-- terms: Its content words, in dictionary form.
CREATE TABLE definitions (
    step_id INTEGER NOT NULL,
    lexicon VARCHAR NOT NULL,
    position INTEGER NOT NULL,
    definition VARCHAR NOT NULL,
    terms VARCHAR[] NOT NULL
);

-- One row per study, retriever and stimulus, as stored. `retrieval_results` spells it out.
-- is_known: Whether the retriever has the stimulus.
-- positions: Up to 1,000 words, best first, as positions in `retriever_words`.
-- scores: Their cosines; empty for a thesaurus, whose order is random.
CREATE TABLE rankings (
    step_id INTEGER NOT NULL,
    study VARCHAR NOT NULL,
    retriever VARCHAR NOT NULL,
    stimulus_key VARCHAR NOT NULL,
    is_known BOOLEAN NOT NULL,
    positions INTEGER[] NOT NULL,
    scores FLOAT[] NOT NULL
);
