-- One row, if there is a corpus: its size and language.
-- documents: How many articles, works or files it has.
-- sentences: How many sentences.
-- words: How many words.
-- distinct_words: How many different words.
-- @result
CREATE OR REPLACE VIEW corpora AS
SELECT
    (SELECT count(*) FROM documents) AS documents,
    (SELECT count(*) FROM sentences) AS sentences,
    (SELECT sum(words.occurrences)::BIGINT FROM words) AS words,
    (SELECT count(*) FROM words) AS distinct_words,
    steps.is_generated,
    corpus_language() AS language
FROM steps
WHERE steps.kind = 'corpus';
