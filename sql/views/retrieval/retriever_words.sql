-- One row per model or lexicon and word. If several words have the same match key, retrieval uses
-- the earliest.
-- position: The word's row, from 0.
CREATE OR REPLACE VIEW retriever_words AS
SELECT model AS retriever, position, word, match_key, TRUE AS is_model FROM vectors
UNION ALL
SELECT lexicon AS retriever, position, word, match_key, FALSE AS is_model FROM lexicon_words;
