-- The mean of a figure over analogy questions, and the variance of that mean. Takes the name of a
-- table with the columns grouping_key, example_pair_id, asked_pair_id and figure.
-- Questions that share a pair are not independent. So the variance comes from a jackknife that
-- leaves out one pair at a time, both as the example and as the pair asked.
CREATE OR REPLACE MACRO means_by_pair(figures) AS TABLE
-- One row per pair and role. The id of the other role is NULL.
WITH roles AS (
    SELECT grouping_key, asked_pair_id, example_pair_id, sum(figure) AS total, count(*) AS questions
    FROM query_table(figures)
    GROUP BY GROUPING SETS ((grouping_key, asked_pair_id), (grouping_key, example_pair_id))
),

-- One row per pair. Grand totals use only the asked role, so that each question counts once.
by_pair AS (
    SELECT
        grouping_key,
        sum(total) AS total,
        sum(questions) AS questions,
        sum(sum(total) FILTER (asked_pair_id IS NOT NULL)) OVER whole AS grand_total,
        sum(sum(questions) FILTER (asked_pair_id IS NOT NULL)) OVER whole AS all_questions
    FROM roles
    WHERE coalesce(asked_pair_id, example_pair_id) IS NOT NULL
    GROUP BY grouping_key, coalesce(asked_pair_id, example_pair_id)
    WINDOW whole AS (PARTITION BY grouping_key)
),

without_each_pair AS (
    SELECT
        *,
        all_questions - questions AS other_questions,
        (grand_total - total) / nullif(other_questions, 0) AS mean_of_others
    FROM by_pair
)

SELECT
    grouping_key,
    count(*) AS pairs,
    max(all_questions)::BIGINT AS questions,
    max(grand_total / all_questions) AS mean,
    CASE WHEN min(other_questions) > 0 THEN (count(*) - 1) * var_pop(mean_of_others) END AS variance
FROM without_each_pair
GROUP BY grouping_key;
