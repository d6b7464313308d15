-- The rows of `retrieval_scores`, against the gold standard at other thresholds.
-- Example: retrieval_scores_at(min_recollection := 5, relevancy_above := 0.75).
CREATE OR REPLACE MACRO retrieval_scores_at(
    min_recollection := gold_min_recollection(), relevancy_above := gold_relevancy_above()
) AS TABLE
WITH means AS (
    SELECT
        study,
        relation,
        retriever,
        count(*) AS stimuli,
        count(*) FILTER (is_known) AS covered,
        sum(known_targets) / sum(relevant) AS target_coverage,
        defined(avg(eleven_point_precision)) AS mean,
        var_samp(eleven_point_precision) / count(*) AS variance,
        defined(avg(eleven_point_known)) AS mean_known,
        defined(avg(average_precision)) AS mean_average_precision,
        defined(avg(reciprocal_rank)) AS mean_reciprocal_rank,
        defined(avg(precision_at_10)) AS mean_at_10
    FROM stimulus_scores_at(
        min_recollection := min_recollection, relevancy_above := relevancy_above
    )
    GROUP BY study, relation, retriever
)

SELECT
    study,
    relation,
    retriever,
    stimuli,
    covered,
    target_coverage,
    mean AS eleven_point_precision,
    defined(share_interval(mean, variance, stimuli)['low']) AS eleven_point_precision_low,
    defined(share_interval(mean, variance, stimuli)['high']) AS eleven_point_precision_high,
    mean_known AS eleven_point_known,
    mean_average_precision,
    mean_reciprocal_rank,
    mean_at_10 AS precision_at_10,
    competing.candidates,
    caveats.caveat
FROM means
INNER JOIN retrieval_candidates AS competing USING (study, retriever)
LEFT JOIN retrieval_caveats AS caveats USING (study, retriever);
