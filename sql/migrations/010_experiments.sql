-- One row per experiment: the corpus was relabelled, and trained on again with a model's settings.
-- model: The model whose settings were used.
-- seeds: How many times the whole experiment was repeated.
-- @result
CREATE TABLE experiments (
    step_id INTEGER NOT NULL,
    experiment VARCHAR NOT NULL,
    hypothesis VARCHAR,
    model VARCHAR NOT NULL,
    pair_set VARCHAR NOT NULL,
    seeds INTEGER NOT NULL
);

-- One row per experiment, seed, arm, draw and pair treated: what its two vectors were learnt from.
-- `experiment_results` spells it out.
-- word_occurrences: From how many occurrences the word's vector was learnt.
-- answer_occurrences: From how many occurrences the answer's vector was learnt.
-- occurrences: The same for the word that was cut up. If both were, for the rarer one.
CREATE TABLE experiment_pairs (
    step_id INTEGER NOT NULL,
    seed BIGINT NOT NULL,
    arm VARCHAR NOT NULL,
    draw INTEGER NOT NULL,
    pair_id INTEGER NOT NULL,
    word_occurrences BIGINT NOT NULL,
    answer_occurrences BIGINT NOT NULL,
    occurrences BIGINT NOT NULL,
    cosine DOUBLE NOT NULL
);

-- One row per experiment, seed, arm, draw, method and question about a pair that the arm treats.
-- example_pair_id: The pair (A, B); NULL for the method neighbour.
-- asked_pair_id: The pair (C, D).
-- rank: D's rank in the whole vocabulary; NULL if a word is unknown, or D is in the question.
CREATE TABLE experiment_ranks (
    step_id INTEGER NOT NULL,
    seed BIGINT NOT NULL,
    arm VARCHAR NOT NULL,
    draw INTEGER NOT NULL,
    method VARCHAR NOT NULL,
    example_pair_id INTEGER,
    asked_pair_id INTEGER NOT NULL,
    rank INTEGER
);

-- One row per experiment, arm that was chosen by context, word that was cut up, and each of the 20
-- commonest bigrams before it in that arm. They are those of the first seed.
-- first_word: The word two places before; NULL before the start of the sentence.
-- second_word: The word just before; NULL before the start of the sentence.
-- occurrences: How many of the arm's occurrences of the word follow this bigram.
-- @order step_id, word, arm, occurrences DESC
CREATE TABLE experiment_contexts (
    step_id INTEGER NOT NULL,
    arm VARCHAR NOT NULL,
    word VARCHAR NOT NULL,
    first_word VARCHAR,
    second_word VARCHAR,
    occurrences BIGINT NOT NULL
);

ALTER TABLE analogy_ranks ADD COLUMN honest_rank INTEGER;
ALTER TABLE word_pairs ADD COLUMN own_share DOUBLE;
ALTER TABLE word_pairs ADD COLUMN answer_rival VARCHAR;
