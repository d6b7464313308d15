-- One row per study and retriever that has ranked words for it.
-- candidates: How many words it could retrieve. A model's inflected words do not count, and the
--     spellings that the study merges count as one word.
-- @order study, retriever
CREATE OR REPLACE VIEW retrieval_candidates AS
WITH runs AS MATERIALIZED (
    SELECT DISTINCT study, retriever FROM rankings
),

used_words AS (
    SELECT retriever, position, word, match_key, is_model
    FROM retriever_words
    WHERE retriever IN (SELECT runs.retriever FROM runs)
),

spelled AS (
    SELECT runs.study, runs.retriever, own.match_key
    FROM runs
    INNER JOIN candidates_among('used_words') AS own ON runs.retriever = own.retriever
    WHERE own.is_candidate
),

counted AS (
    SELECT study, retriever, count(DISTINCT word_key) AS candidates
    FROM with_word_key('spelled')
    GROUP BY study, retriever
)

SELECT study, retriever, coalesce(counted.candidates, 0) AS candidates
FROM runs
LEFT JOIN counted USING (study, retriever);
