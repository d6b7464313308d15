-- What the choice of judges adds to the 95% interval of each contrast (`margin`). Takes the name of
-- a table with the columns of `judge_shifts` and `contrast`. A contrast is one term, or the
-- difference of two; then the second term's shifts come with their sign reversed.
-- `judge_share` is a typical judge's part of a term, such as 0.1 with ten judges. Of two terms, it
-- is that of the smaller panel. The margin is NULL if it is that of three judges or fewer: so few
-- often agree by chance, and then seem certain.
CREATE OR REPLACE MACRO judge_margins(signed_shifts) AS TABLE
WITH cells AS (
    SELECT contrast, judge, sum(shift) AS shift
    FROM query_table(signed_shifts)
    GROUP BY contrast, judge, stimulus_key
),

-- The jackknife over stimuli already holds the variance of each judge within one stimulus. It is
-- taken away here, so that it counts once (Cameron, Gelbach and Miller's two-way clustering).
by_judge AS (
    SELECT contrast, sum(shift) ** 2 - sum(shift ** 2) AS variance
    FROM cells
    GROUP BY contrast, judge
),

variances AS (
    SELECT contrast, greatest(sum(variance), 0) AS variance
    FROM by_judge
    GROUP BY contrast
),

shares AS (
    SELECT
        contrast,
        judge,
        sum(share) AS own_share,
        sum(sum(share) ** 2) OVER (PARTITION BY contrast, term) AS typical_share
    FROM query_table(signed_shifts)
    GROUP BY contrast, term, judge
),

-- A small panel varies more than a large one, so its judges weigh more in the count: panels of 10
-- and 10 count as 20 judges, but panels of 3 and 76 as about 3.
weights AS (
    SELECT
        contrast,
        sum(own_share * typical_share) AS weight,
        max(typical_share) AS judge_share
    FROM shares
    GROUP BY contrast, judge
),

panels AS (
    SELECT contrast, effective_count(weight) AS judges, defined(max(judge_share)) AS judge_share
    FROM weights
    GROUP BY contrast
)

SELECT
    contrast,
    panels.judge_share,
    -- Leniency has longer tails than a normal distribution, which makes its variance less certain.
    -- Two thirds of the degrees of freedom allow for an excess kurtosis of 1.
    CASE WHEN panels.judge_share < 0.3 THEN
        t_critical(whole_degrees((panels.judges - 1) * 2 / 3)) * sqrt(variances.variance)
    END AS margin
FROM panels
INNER JOIN variances USING (contrast);
