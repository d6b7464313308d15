-- One row per list of word pairs, found in the corpus or loaded from a file.
-- origin: corpus or file.
-- description: How the answer relates to the word.
CREATE TABLE pair_sets (
    step_id INTEGER NOT NULL,
    pair_set VARCHAR NOT NULL,
    origin VARCHAR NOT NULL,
    description VARCHAR
);

-- One row per word pair. Within a set found in the corpus, ids follow the word's frequency.
-- @result
CREATE TABLE word_pairs (
    step_id INTEGER NOT NULL,
    pair_id INTEGER NOT NULL,
    pair_set VARCHAR NOT NULL,
    word VARCHAR NOT NULL,
    answer VARCHAR NOT NULL
);

-- One row per pair and answer that counts as right, the pair's first answer among them.
-- answer: An accepted answer. The one that a model ranks best is scored.
CREATE TABLE accepted_answers (
    step_id INTEGER NOT NULL,
    pair_id INTEGER NOT NULL,
    answer VARCHAR NOT NULL
);

-- One row per word that is frequent enough for a pair set, but was left out of it.
-- answer: The form that it would have been paired with, if that occurs at all.
-- word_rank: Its place among all words of its kind, by how often the bare form occurs.
-- reason: Why it was left out.
-- @order pair_set, word_rank
-- @result
CREATE TABLE passed_over (
    step_id INTEGER NOT NULL,
    pair_set VARCHAR NOT NULL,
    word VARCHAR NOT NULL,
    answer VARCHAR,
    word_rank INTEGER NOT NULL,
    reason VARCHAR NOT NULL
);

-- One row per question: as A is to B in the example, C is to what?
-- example_pair_id: The pair (A, B); NULL for methods that ask once per pair.
-- asked_pair_id: The pair (C, D).
CREATE TABLE analogy_questions (
    step_id INTEGER NOT NULL,
    question_id INTEGER NOT NULL,
    example_pair_id INTEGER,
    asked_pair_id INTEGER NOT NULL
);

-- One row per model, method and question, as stored. `analogy_results` spells it out.
-- example_pair_id: The pair (A, B); NULL for methods that ask once per pair.
-- asked_pair_id: The pair (C, D).
-- rank: D's rank in the whole vocabulary; NULL if a word is unknown, or D is in the question.
-- similarities: The method's score for each candidate.
CREATE TABLE analogy_ranks (
    step_id INTEGER NOT NULL,
    model VARCHAR NOT NULL,
    method VARCHAR NOT NULL,
    pair_set VARCHAR NOT NULL,
    question_id INTEGER NOT NULL,
    example_pair_id INTEGER,
    asked_pair_id INTEGER NOT NULL,
    is_answered BOOLEAN NOT NULL,
    rank INTEGER,
    candidates VARCHAR[] NOT NULL,
    similarities FLOAT[] NOT NULL
);
