-- The mean of a figure over analogy questions, and the variance of that mean. Takes the name of a
-- table with the columns grouping_key, example_pair_id, asked_pair_id and figure.
-- Questions that share a pair are not independent. So the variance comes from a jackknife that
-- leaves out one pair at a time, both as the example and as the pair asked. `pairs` counts only
-- those that are asked.
CREATE OR REPLACE MACRO means_by_pair(figures) AS TABLE
-- One row per pair and role. The id of the other role is NULL.
WITH roles AS (
    SELECT
        grouping_key,
        asked_pair_id,
        example_pair_id,
        sum(figure) AS total,
        sum(figure * figure) AS squares,
        count(*) AS questions
    FROM query_table(figures)
    GROUP BY GROUPING SETS ((grouping_key, asked_pair_id), (grouping_key, example_pair_id))
    HAVING coalesce(asked_pair_id, example_pair_id) IS NOT NULL
),

-- Each question counts once here, by the pair that it asks.
wholes AS (
    SELECT
        grouping_key,
        count(*) AS pairs,
        sum(total) AS total,
        sum(squares) AS squares,
        sum(questions)::BIGINT AS questions
    FROM roles
    WHERE asked_pair_id IS NOT NULL
    GROUP BY grouping_key
),

without_each_pair AS (
    SELECT
        roles.grouping_key,
        count(roles.example_pair_id) > 0 AS is_example,
        (wholes.total - sum(roles.total)) / nullif(wholes.questions - sum(roles.questions), 0)
            AS mean_of_others
    FROM roles
    INNER JOIN wholes ON roles.grouping_key = wholes.grouping_key
    GROUP BY
        roles.grouping_key, coalesce(roles.asked_pair_id, roles.example_pair_id),
        wholes.total, wholes.questions
),

jackknives AS (
    SELECT
        grouping_key,
        bool_or(is_example) AS has_examples,
        jackknife_error(mean_of_others) ** 2 AS variance
    FROM without_each_pair
    GROUP BY grouping_key
),

-- A question with an example is left out twice, so the jackknife counts its own noise twice.
surpluses AS (
    SELECT
        wholes.*,
        jackknives.variance,
        wholes.total / wholes.questions AS mean,
        CASE
            WHEN jackknives.has_examples
                THEN (wholes.squares / wholes.questions - mean ** 2) / wholes.questions
            ELSE 0
        END AS surplus
    FROM wholes
    INNER JOIN jackknives ON wholes.grouping_key = jackknives.grouping_key
)

SELECT
    grouping_key,
    pairs,
    questions,
    mean,
    -- What is counted twice cannot be more than half.
    variance - clamped(surplus, 0, variance / 2) AS variance
FROM surpluses;
