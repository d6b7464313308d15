-- Mean of a figure per question, with a variance that takes the pair as the unit.
-- Give it the name of a table with the columns grouping_key, example_pair_id, asked_pair_id and
-- figure.
-- Questions that share a pair are not independent, so this is the jackknife that leaves out one
-- pair at a time, in both its roles.
CREATE OR REPLACE MACRO means_by_pair(figures) AS TABLE
WITH roles AS (
    SELECT grouping_key, asked_pair_id, example_pair_id, sum(figure) AS total, count(*) AS questions
    FROM query_table(figures)
    GROUP BY GROUPING SETS ((grouping_key, asked_pair_id), (grouping_key, example_pair_id))
),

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
)

SELECT
    grouping_key,
    count(*) AS pairs,
    max(all_questions)::BIGINT AS questions,
    max(grand_total / all_questions) AS mean,
    CASE WHEN min(all_questions - questions) > 0 THEN
        (count(*) - 1) * var_pop((grand_total - total) / nullif(all_questions - questions, 0))
    END AS variance
FROM by_pair
GROUP BY grouping_key;
