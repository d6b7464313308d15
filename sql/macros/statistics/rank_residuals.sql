-- The rows that `correlation_intervals` needs for a partial correlation of ranks. Takes the name of
-- a table with the columns grouping_key, unit_id, x, y, first_control and second_control. None
-- may be NULL.
-- The ranks of x and y are regressed on the ranks of the controls and on their squares. Without the
-- squares, x and y would correlate merely because both follow a control along a curve.
CREATE OR REPLACE MACRO rank_residuals(controlled) AS TABLE
WITH RECURSIVE controls AS (
    SELECT grouping_key, unit_id, first_control AS x, second_control AS y
    FROM query_table(controlled)
),

-- Ranks are scaled to at most 1, which keeps rounding errors small.
scaled AS (
    SELECT
        own.grouping_key,
        own.unit_id,
        count(*) OVER (PARTITION BY own.grouping_key) AS units,
        own.x_rank / units AS x_share,
        own.y_rank / units AS y_share,
        held.x_rank / units AS first_share,
        held.y_rank / units AS second_share
    FROM with_ranks(controlled) AS own
    INNER JOIN with_ranks('controls') AS held
        ON own.grouping_key = held.grouping_key AND own.unit_id = held.unit_id
),

-- Gram and Schmidt's method: each round takes the first variable out of all the others, until only
-- x and y are left.
rounds AS (
    SELECT
        grouping_key,
        [
            list(1::DOUBLE),
            list(first_share ORDER BY unit_id),
            list(second_share ORDER BY unit_id),
            list(first_share ** 2 ORDER BY unit_id),
            list(second_share ** 2 ORDER BY unit_id),
            list(x_share ORDER BY unit_id),
            list(y_share ORDER BY unit_id)
        ] AS variables
    FROM scaled
    GROUP BY grouping_key
    UNION ALL
    SELECT
        grouping_key,
        list_transform(variables[2:], lambda other: residuals_of(other, variables[1])) AS variables
    FROM rounds
    WHERE len(variables) > 2
),

residuals AS (
    SELECT grouping_key, unnest(variables[1]) AS x, unnest(variables[2]) AS y
    FROM rounds
    WHERE len(variables) = 2
)

SELECT grouping_key, defined(x) AS x, defined(y) AS y, TRUE AS is_ranked, 4 AS covariates
FROM residuals;
