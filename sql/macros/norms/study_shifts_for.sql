-- The rows of `study_shifts`. Takes the name of a table with the columns of `judged_pairs`, so that
-- a caller who needs those pairs for more than this computes them only once.
CREATE OR REPLACE MACRO study_shifts_for(judged_rows) AS TABLE
-- Each stimulus's part of a mean: a total, and the number of values in it.
WITH totals AS (
    SELECT
        study,
        relation,
        CASE WHEN is_control THEN 'control' ELSE 'once' END AS figure,
        '' AS retriever,
        stimulus_key,
        sum(relevancy_share) AS total,
        count(*) AS size,
        NULL AS is_miss
    FROM query_table(judged_rows)
    WHERE is_control OR recollection = 1
    GROUP BY study, relation, is_control, stimulus_key
    UNION ALL
    SELECT
        scores.study,
        scores.relation,
        lexicons.kind AS figure,
        scores.retriever,
        scores.stimulus_key,
        scores.eleven_point_precision AS total,
        1 AS size,
        scores.eleven_point_precision = 0 AS is_miss
    FROM stimulus_scores AS scores
    INNER JOIN lexicons ON scores.retriever = lexicons.lexicon
    QUALIFY
        bool_or(scores.is_known) OVER (PARTITION BY scores.study, scores.relation, scores.retriever)
),

with_grand_totals AS (
    SELECT *, sum(total) OVER whole AS grand_total, sum(size) OVER whole AS grand_size
    FROM totals
    WINDOW whole AS (PARTITION BY study, relation, figure, retriever)
)

SELECT
    study, relation, 'pearson' AS figure, '' AS retriever, stimulus_key, estimate, shift, size,
    NULL AS is_miss
FROM correlation_shifts(judged_rows)
UNION ALL
SELECT
    study,
    relation,
    figure,
    retriever,
    stimulus_key,
    grand_total / grand_size AS estimate,
    (grand_total - total) / nullif(grand_size - size, 0) - estimate AS shift,
    size,
    is_miss
FROM with_grand_totals;
