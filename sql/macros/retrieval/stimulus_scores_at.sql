-- The rows of `stimulus_scores`, against the gold standard at other thresholds.
CREATE OR REPLACE MACRO stimulus_scores_at(min_recollection := 2, relevancy_above := 0.5) AS TABLE
WITH gold AS MATERIALIZED (
    SELECT study, relation, stimulus_key, target_key
    FROM gold_keys_at(min_recollection, relevancy_above)
    WHERE study IN (SELECT rankings.study FROM rankings)
),

target_rows AS (
    SELECT retriever, position, word, match_key, is_model
    FROM retriever_words
    WHERE
        retriever IN (SELECT rankings.retriever FROM rankings)
        AND match_key IN (SELECT gold.target_key FROM gold)
),

sought AS (
    SELECT
        gold.study,
        gold.relation,
        runs.retriever,
        gold.stimulus_key,
        count(*) AS relevant,
        count(known.position) AS known_targets,
        list(known.position) AS target_positions
    FROM gold
    INNER JOIN (SELECT DISTINCT study, retriever FROM rankings) AS runs ON gold.study = runs.study
    LEFT JOIN (SELECT * FROM candidates_among('target_rows')
WHERE is_candidate) AS known
        ON runs.retriever = known.retriever AND gold.target_key = known.match_key
    GROUP BY gold.study, gold.relation, runs.retriever, gold.stimulus_key
),

found AS MATERIALIZED (
    SELECT
        sought.study,
        sought.relation,
        sought.retriever,
        sought.stimulus_key,
        rankings.is_known,
        sought.relevant,
        sought.known_targets,
        list_sort(list_filter(
            list_transform(
                sought.target_positions, lambda target: list_position(rankings.positions, target)
            ),
            lambda place: place > 0
        )) AS ranks
    FROM rankings
    INNER JOIN sought
        ON
            rankings.study = sought.study
            AND rankings.retriever = sought.retriever
            AND rankings.stimulus_key = sought.stimulus_key
)

SELECT
    *,
    precision_curve(ranks, relevant) AS precisions,
    list_avg(precision_curve(ranks, relevant)) AS eleven_point_precision,
    coalesce(list_sum(list_transform(range(1, len(ranks) + 1), lambda hits: hits / ranks[hits])), 0)
    / relevant AS average_precision,
    coalesce(1 / ranks[1], 0) AS reciprocal_rank,
    len(list_filter(ranks, lambda place: place <= 10)) / 10 AS precision_at_10,
    CASE WHEN is_known AND known_targets > 0 THEN
        list_avg(precision_curve(ranks, known_targets))
    END AS eleven_point_known
FROM found;
