-- One row per word and preceding bigram: the word's distribution of contexts.
-- occurrences: How often the word follows this bigram.
-- probability: The share of the word's occurrences that follow this bigram.
-- @order word, probability DESC
CREATE OR REPLACE VIEW context_probabilities AS
SELECT
    contexts.word,
    contexts.first_word,
    contexts.second_word,
    contexts.occurrences / words.occurrences AS probability,
    contexts.occurrences
FROM bigram_contexts AS contexts
INNER JOIN words ON contexts.word = words.word;
