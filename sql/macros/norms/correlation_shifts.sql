-- Pearson's correlation of the two weights (`estimate`), and how it changes when each stimulus is
-- left out (`shift`) with its pairs (`size`). Takes the name of a table with the columns of
-- `judged_pairs`.
CREATE OR REPLACE MACRO correlation_shifts(both_weights) AS TABLE
-- The sums that `pearson_from_sums` needs, with recollection as x and relevancy as y.
WITH by_stimulus AS (
    SELECT
        study,
        relation,
        stimulus_key,
        count(*) AS n,
        sum(recollection_share) AS x,
        sum(relevancy_share) AS y,
        sum(recollection_share * recollection_share) AS xx,
        sum(relevancy_share * relevancy_share) AS yy,
        sum(recollection_share * relevancy_share) AS xy
    FROM query_table(both_weights)
    WHERE recollection IS NOT NULL
    GROUP BY study, relation, stimulus_key
),

with_totals AS (
    SELECT
        *,
        sum(n) OVER whole AS all_n,
        sum(x) OVER whole AS all_x,
        sum(y) OVER whole AS all_y,
        sum(xx) OVER whole AS all_xx,
        sum(yy) OVER whole AS all_yy,
        sum(xy) OVER whole AS all_xy
    FROM by_stimulus
    WINDOW whole AS (PARTITION BY study, relation)
)

SELECT
    study,
    relation,
    stimulus_key,
    n AS size,
    pearson_from_sums(all_n, all_x, all_y, all_xx, all_yy, all_xy) AS estimate,
    pearson_from_sums(all_n - n, all_x - x, all_y - y, all_xx - xx, all_yy - yy, all_xy - xy)
    - estimate AS shift
FROM with_totals;
