-- One row per model or lexicon.
-- kind: model, thesaurus or dictionary.
CREATE OR REPLACE VIEW retrievers AS
SELECT model AS retriever, 'model' AS kind, family, step_id FROM models
UNION ALL
SELECT lexicon AS retriever, kind, lexicon AS family, step_id FROM lexicons;
