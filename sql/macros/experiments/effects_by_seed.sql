-- The mean points of two arms for each group, and the margin of their difference, with the seed as
-- the unit. Takes the name of a table with rows of `compared_questions` and a grouping_key.
-- `questions` counts those of one seed.
-- The margin is half the width of Student's 95% interval, and NULL with one seed. A few seeds often
-- agree by chance, as when one arm always scores 0. So it is at least two standard errors of two
-- arms that toss a coin for each question.
CREATE OR REPLACE MACRO effects_by_seed(compared) AS TABLE
WITH seed_means AS (
    SELECT
        grouping_key,
        count(*) AS questions,
        sum(arm_points) AS arm_total,
        sum(against_points) AS against_total,
        sum(toss_variance) AS toss_variance,
        avg(arm_points - against_points) AS difference
    FROM query_table(compared)
    GROUP BY grouping_key, seed
)

SELECT
    grouping_key,
    count(*) AS seeds,
    max(seed_means.questions) AS questions,
    sum(arm_total) / sum(seed_means.questions) AS arm_points,
    sum(against_total) / sum(seed_means.questions) AS against_points,
    CASE WHEN seeds > 1 THEN
        greatest(
            t_critical(seeds - 1)
            * sd_from_sums(seeds, ordered_sum(difference), ordered_sum(difference * difference))
            / sqrt(seeds),
            2 * sqrt(sum(toss_variance)) / sum(seed_means.questions)
        )
    END AS margin
FROM seed_means
GROUP BY grouping_key;
