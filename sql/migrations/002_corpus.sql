-- One row per article, work or file of the corpus.
-- title: Its title, where the source gives one.
CREATE TABLE documents (
    step_id INTEGER NOT NULL,
    document_id INTEGER NOT NULL,
    source VARCHAR NOT NULL,
    title VARCHAR
);

-- One row per distinct word of the corpus. Ids count from 0 without gaps.
CREATE TABLE words (
    step_id INTEGER NOT NULL,
    word_id INTEGER NOT NULL,
    word VARCHAR NOT NULL,
    occurrences BIGINT NOT NULL
);

-- One row per way that MeCab analysed a word: 行った is 行く or 行う, with た.
-- analysis: Numbers the analyses of one word, from 0.
-- auxiliaries: Lemmas of the auxiliaries joined on, in order: [ない, た] for 行かなかった.
-- occurrences: How often the word occurs with this analysis.
CREATE TABLE word_analyses (
    step_id INTEGER NOT NULL,
    word_id INTEGER NOT NULL,
    analysis USMALLINT NOT NULL,
    pos VARCHAR NOT NULL,
    base VARCHAR NOT NULL,
    lemma VARCHAR NOT NULL,
    auxiliaries VARCHAR[] NOT NULL,
    occurrences BIGINT NOT NULL
);

-- One row per sentence, as integers, in the order of the text. The view `tokens` spells them out.
-- word_ids: Its words, as ids in `words`.
-- analyses: For each word, its `analysis` in `word_analyses`.
CREATE TABLE sentences (
    step_id INTEGER NOT NULL,
    sentence_id BIGINT NOT NULL,
    document_id INTEGER NOT NULL,
    word_ids INTEGER[] NOT NULL,
    analyses USMALLINT[] NOT NULL
);

-- One row per word and preceding bigram, as integers. The view `bigram_contexts` spells them out.
-- first_id: The word two places before; -1 before the start of the sentence.
-- second_id: The word just before; -1 before the start of the sentence.
-- occurrences: How often the word follows this bigram.
CREATE TABLE context_counts (
    step_id INTEGER NOT NULL,
    word_id INTEGER NOT NULL,
    first_id INTEGER NOT NULL,
    second_id INTEGER NOT NULL,
    occurrences BIGINT NOT NULL
);
