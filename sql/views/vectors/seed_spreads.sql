-- One row per family trained with several seeds, part and score: its mean and spread over seeds.
-- score: The name of a column of `analogy_scores`, `retrieval_scores` or `model_agreement`.
-- seeds: How many models the figures are computed from.
-- mean: The mean over those models.
-- sd: Their standard deviation.
-- minimum: The lowest.
-- maximum: The highest.
-- candidates: For analogies, how many words competed. Seeds among other words get another row.
-- @result
CREATE OR REPLACE VIEW seed_spreads AS
WITH scores AS (
    SELECT
        model,
        method,
        pair_set,
        candidates,
        candidate_set,
        unnest(['mean_points', 'accuracy', 'accuracy_answered']) AS score,
        unnest([mean_points, accuracy, accuracy_answered]) AS figure
    FROM analogy_scores
    UNION ALL BY NAME
    SELECT
        retriever AS model,
        study,
        relation,
        unnest([
            'eleven_point_precision', 'mean_average_precision', 'mean_reciprocal_rank',
            'precision_at_10'
        ]) AS score,
        unnest([
            eleven_point_precision, mean_average_precision, mean_reciprocal_rank, precision_at_10
        ]) AS figure
    FROM retrieval_scores
    UNION ALL BY NAME
    SELECT model, study, relation, weight_kind, 'spearman' AS score, spearman AS figure
    FROM model_agreement
)

SELECT
    models.family,
    models.part,
    scores.pair_set,
    scores.method,
    scores.study,
    scores.relation,
    scores.weight_kind,
    scores.score,
    count(scores.figure) AS seeds,
    defined(avg(scores.figure)) AS mean,
    defined(stddev_samp(scores.figure)) AS sd,
    min(scores.figure) AS minimum,
    max(scores.figure) AS maximum,
    scores.candidates,
    scores.candidate_set
FROM scores
INNER JOIN models ON scores.model = models.model
WHERE models.seed IS NOT NULL
GROUP BY ALL
HAVING count(scores.figure) > 1;
