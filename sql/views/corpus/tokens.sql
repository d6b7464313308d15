-- One row per word of the text.
-- position: The word's place in its sentence, from 1.
-- @order sentence_id, position
CREATE OR REPLACE VIEW tokens AS
WITH positions AS (
    SELECT
        document_id,
        sentence_id,
        generate_subscripts(word_ids, 1) AS position,
        unnest(word_ids) AS word_id,
        unnest(analyses) AS analysis
    FROM sentences
)

SELECT
    positions.document_id,
    positions.sentence_id,
    positions.position,
    words.word,
    analyses.pos,
    analyses.base
FROM positions
INNER JOIN words ON positions.word_id = words.word_id
INNER JOIN word_analyses AS analyses
    ON positions.word_id = analyses.word_id AND positions.analysis = analyses.analysis;
