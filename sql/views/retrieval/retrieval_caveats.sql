-- One row per study and model whose score in retrieval would mislead. These models have only the
-- words that the warehouse had when they were loaded.
-- caveat: Why the score would mislead.
-- @order study, retriever
CREATE OR REPLACE VIEW retrieval_caveats AS
WITH study_words_in_order AS (
    SELECT study, match_key, min(step_id) AS step_id
    FROM written_words
    GROUP BY study, match_key
),

supplying AS (
    SELECT step_id, model, trainer
    FROM models
    WHERE trainer IN ('in-context', 'sentence-transformers', 'fasttext') AND seed IS NULL
),

later_words AS (
    SELECT own.study, supplying.model, own.match_key
    FROM study_words_in_order AS own
    INNER JOIN supplying ON own.step_id > supplying.step_id
    -- In context, a model could not have read a word that the corpus lacks.
    WHERE
        supplying.trainer <> 'in-context'
        OR own.match_key IN (SELECT lower(words.word) FROM words)
),

outdated AS (
    SELECT DISTINCT later_words.study, later_words.model
    FROM later_words
    ANTI JOIN vectors USING (model, match_key)
)

SELECT
    studies.study,
    supplying.model AS retriever,
    CASE
        WHEN outdated.model IS NOT NULL
            THEN 'lacks words that came after it: load it again with --replace'
        ELSE 'its few words were chosen to include the answers: not comparable with others'
    END AS caveat
FROM studies
CROSS JOIN supplying
LEFT JOIN outdated ON studies.study = outdated.study AND supplying.model = outdated.model
WHERE outdated.model IS NOT NULL OR supplying.trainer = 'in-context';
