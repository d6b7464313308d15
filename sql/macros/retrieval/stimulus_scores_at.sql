-- The rows of `stimulus_scores`, against the gold standard at other thresholds.
CREATE OR REPLACE MACRO stimulus_scores_at(
    min_recollection := gold_min_recollection(), relevancy_above := gold_relevancy_above()
) AS TABLE
WITH gold AS MATERIALIZED (
    SELECT study, relation, stimulus_key, target_key
    FROM gold_keys_at(min_recollection, relevancy_above)
    WHERE study IN (SELECT rankings.study FROM rankings)
),

gold_targets AS (
    SELECT DISTINCT study, target_key AS word_key FROM gold
),

target_spellings AS MATERIALIZED (
    SELECT study, word_key AS target_key, match_key FROM with_each_spelling('gold_targets')
),

target_rows AS (
    SELECT retriever, position, word, match_key, is_model
    FROM retriever_words
    WHERE
        retriever IN (SELECT rankings.retriever FROM rankings)
        AND match_key IN (SELECT target_spellings.match_key FROM target_spellings)
),

-- One row per retriever and gold target that it can give, with the position of each spelling.
known AS (
    SELECT spelled.study, own.retriever, spelled.target_key, list(own.position) AS positions
    FROM target_spellings AS spelled
    INNER JOIN candidates_among('target_rows') AS own ON spelled.match_key = own.match_key
    WHERE own.is_candidate
    GROUP BY spelled.study, own.retriever, spelled.target_key
),

-- One row per retriever and stimulus, with a list of positions for each gold target.
sought AS (
    SELECT
        gold.study,
        gold.relation,
        runs.retriever,
        gold.stimulus_key,
        count(*) AS relevant,
        count(known.positions) AS known_targets,
        list(known.positions) AS target_positions
    FROM gold
    INNER JOIN (SELECT DISTINCT study, retriever FROM rankings) AS runs ON gold.study = runs.study
    LEFT JOIN known
        ON
            gold.study = known.study
            AND runs.retriever = known.retriever
            AND gold.target_key = known.target_key
    GROUP BY gold.study, gold.relation, runs.retriever, gold.stimulus_key
),

-- A target's rank is the best rank of any of its spellings, and NULL if none was retrieved.
with_target_ranks AS (
    SELECT
        sought.study,
        sought.relation,
        sought.retriever,
        sought.stimulus_key,
        rankings.is_known,
        sought.relevant,
        sought.known_targets,
        list_transform(
            sought.target_positions,
            lambda target: list_min(
                list_transform(target, lambda spelling: list_position(rankings.positions, spelling))
            )
        ) AS target_ranks
    FROM word_rankings AS rankings
    INNER JOIN sought
        ON
            rankings.study = sought.study
            AND rankings.retriever = sought.retriever
            AND rankings.stimulus_key = sought.stimulus_key
),

found AS MATERIALIZED (
    SELECT
        * EXCLUDE (target_ranks),
        list_sort(list_filter(target_ranks, lambda place: place IS NOT NULL)) AS ranks
    FROM with_target_ranks
)

SELECT
    *,
    precision_curve(ranks, relevant) AS precisions,
    list_avg(precision_curve(ranks, relevant)) AS eleven_point_precision,
    -- The precision at the n-th hit is n divided by the rank of that hit.
    coalesce(list_sum(list_transform(range(1, len(ranks) + 1), lambda hits: hits / ranks[hits])), 0)
    / relevant AS average_precision,
    coalesce(1 / ranks[1], 0) AS reciprocal_rank,
    len(list_filter(ranks, lambda place: place <= 10)) / 10 AS precision_at_10,
    CASE WHEN is_known AND known_targets > 0 THEN
        list_avg(precision_curve(ranks, known_targets))
    END AS eleven_point_known
FROM found;
