-- One row per composed model and word: the size of the word's own part, which is what its base form
-- and auxiliaries do not explain.
-- base: The word's dictionary form.
-- own_size: The length of the word's own part.
-- own_share: That length divided by the length of the whole vector.
-- @order model, own_share DESC
-- @result
CREATE OR REPLACE VIEW own_part_sizes AS
SELECT
    own.model,
    own.name AS word,
    bases.name AS base,
    words.occurrences,
    euclidean_length(own.vector) AS own_size,
    own_size / euclidean_length(whole.vector) AS own_share
FROM vector_parts AS own
INNER JOIN vectors AS whole ON own.model = whole.model AND own.name = whole.word
INNER JOIN word_parts AS bases ON own.model = bases.model AND own.name = bases.word
INNER JOIN words ON own.name = words.word
WHERE own.kind = 'own' AND bases.kind = 'base';
