-- One row per model, study, relation and kind of weight: how well the model's cosines correlate
-- with the human weights.
-- pairs: How many pairs have this weight.
-- covered: For how many of them the model has both words, in any spelling.
-- @order study, relation, weight_kind, spearman DESC
-- @result
CREATE OR REPLACE VIEW model_agreement AS
WITH shares AS (
    SELECT
        study, relation, 'recollection' AS weight_kind, stimulus_key, target_key,
        weight / out_of AS share
    FROM recollection_weights
    UNION ALL
    SELECT
        study, relation, 'relevancy' AS weight_kind, stimulus_key, target_key,
        weight / out_of AS share
    FROM relevancy_weights
),

weighted AS MATERIALIZED (
    SELECT shares.* FROM shares
    ANTI JOIN self_pairs USING (study, stimulus_key, target_key)
),

sizes AS (
    SELECT study, relation, weight_kind, count(*) AS pairs FROM weighted
    GROUP BY ALL
),

-- Each comparison gets a number, because grouping by one number is faster than by four names.
comparisons AS MATERIALIZED (
    SELECT models.model, sizes.*, row_number() OVER () AS grouping_key
    FROM models
    CROSS JOIN sizes
),

cosines AS (
    SELECT comparisons.grouping_key, near.cosine AS x, near.share AS y
    FROM word_cosines_for('weighted') AS near
    INNER JOIN comparisons USING (model, study, relation, weight_kind)
)

SELECT
    comparisons.model,
    comparisons.study,
    comparisons.relation,
    comparisons.weight_kind,
    comparisons.pairs,
    coalesce(found.pairs, 0) AS covered,
    found.spearman
FROM comparisons
LEFT JOIN correlations('cosines') AS found ON comparisons.grouping_key = found.grouping_key;
