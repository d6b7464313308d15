-- How each judged pair affects the figures `pearson`, `once` and `control` of `study_shifts`. Takes
-- the name of a table with the columns of `judged_pairs`, and adds these:
-- `pairs` is how many pairs the figure has. `slope` is the figure's derivative by the pair's
-- `relevancy_share`. `influence` is about how much the figure would fall without the pair.
CREATE OR REPLACE MACRO pair_influences(judged_rows) AS TABLE
WITH standardized AS (
    SELECT
        *,
        count(*) OVER whole AS pairs,
        corr(recollection_share, relevancy_share) OVER whole AS r,
        nullif(stddev_pop(recollection_share) OVER whole, 0) AS x_deviation,
        nullif(stddev_pop(relevancy_share) OVER whole, 0) AS y_deviation,
        (recollection_share - avg(recollection_share) OVER whole) / x_deviation AS x,
        (relevancy_share - avg(relevancy_share) OVER whole) / y_deviation AS y
    FROM query_table(judged_rows)
    WHERE recollection IS NOT NULL
    WINDOW whole AS (PARTITION BY study, relation)
)

SELECT
    study, relation, 'pearson' AS figure, stimulus_key, target_key, relevancy_share, out_of, pairs,
    (x - r * y) / y_deviation / pairs AS slope,
    (x * y - r * (x * x + y * y) / 2) / pairs AS influence
FROM standardized
UNION ALL
SELECT
    study,
    relation,
    CASE WHEN is_control THEN 'control' ELSE 'once' END AS figure,
    stimulus_key,
    target_key,
    relevancy_share,
    out_of,
    count(*) OVER whole AS pairs,
    1 / pairs AS slope,
    (relevancy_share - avg(relevancy_share) OVER whole) / pairs AS influence
FROM query_table(judged_rows)
WHERE is_control OR recollection = 1
WINDOW whole AS (PARTITION BY study, relation, is_control);
