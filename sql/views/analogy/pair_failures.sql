-- One row per method and pair asked: in how many models it fails. The hardest pairs come first.
-- A model that does not know the pair counts only in `unknown_to`.
-- models: How many models were asked the pair, and know it. Each layer and seed is a model.
-- failing_models: In how many of them it earns less than half of the possible points.
-- families: How many families those models belong to.
-- failing_families: In how many of the families it fails in every model that knows it.
-- unknown_to: How many models were asked the pair, and lack its words.
-- fails_in_all: Whether it fails in every model that knows it; NULL if none does.
-- mean_share: The mean, over the models, of the share of the possible points that it earns.
-- best_share: The highest of those shares.
-- best_model: The model that earns it; NULL if no model earns a point.
-- caveat: A warning if the models ranked different words; otherwise NULL.
-- @order pair_set, method, best_share, mean_share, pair_id
-- @result
CREATE OR REPLACE VIEW pair_failures AS
WITH outcomes AS (
    SELECT
        *,
        outcome <> 'unknown to the model' AS is_known,
        bool_or(outcome = 'succeeds') OVER (PARTITION BY method, pair_id, family) AS family_succeeds
    FROM pair_outcomes
)

SELECT
    method,
    pair_set,
    word,
    answer,
    count(*) FILTER (is_known) AS models,
    count(*) FILTER (outcome = 'fails') AS failing_models,
    count(DISTINCT family) FILTER (is_known) AS families,
    count(DISTINCT family) FILTER (is_known AND NOT family_succeeds) AS failing_families,
    count(*) FILTER (NOT is_known) AS unknown_to,
    bool_and(outcome = 'fails') FILTER (is_known) AS fails_in_all,
    defined(avg(share)) AS mean_share,
    defined(max(share)) AS best_share,
    first(model ORDER BY share DESC, family ASC, layer ASC, model ASC) FILTER (share > 0)
        AS best_model,
    CASE WHEN count(DISTINCT candidate_set) FILTER (is_known) > 1 THEN 'different candidates' END
        AS caveat,
    pair_id
FROM outcomes
GROUP BY method, pair_set, word, answer, pair_id;
