-- One row per model and pair that it was asked, if it has both words: how the two vectors lie. A
-- pair's offset leads from its word to its answer, both at length 1.
-- alignment: The cosine between the pair's offset and the mean offset of the set's other pairs.
-- @order model, pair_id
-- @result
CREATE OR REPLACE VIEW pair_geometry AS
WITH offsets AS MATERIALIZED (
    SELECT
        model,
        pair_set,
        word,
        answer,
        pair_id,
        list_dot_product(word_vector, answer_vector) AS cosine,
        offset_between(word_vector, answer_vector) AS own
    FROM pair_vectors
),

by_dimension AS (
    SELECT model, pair_set, pair_id, generate_subscripts(own, 1) AS dimension, unnest(own) AS amount
    FROM offsets
),

sums AS (
    SELECT model, pair_set, dimension, sum(amount ORDER BY pair_id) AS amount
    FROM by_dimension
    GROUP BY model, pair_set, dimension
),

totals AS (
    SELECT model, pair_set, list(amount ORDER BY dimension) AS total
    FROM sums
    GROUP BY model, pair_set
)

SELECT
    model,
    pair_set,
    offsets.word,
    offsets.answer,
    defined(offsets.cosine) AS cosine,
    -- The total less the pair's own offset points as the mean of the others does.
    cosine_between(offsets.own, offset_between(offsets.own, totals.total)) AS alignment,
    offsets.pair_id
FROM offsets
INNER JOIN totals USING (model, pair_set);
