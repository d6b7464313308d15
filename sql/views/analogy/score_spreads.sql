-- One row per model, method and pair set: how much more the asked pair matters than the example.
-- The interval comes from a jackknife of the log of the ratio. It leaves out one pair at a time,
-- both as question and as example, and computes both standard deviations again.
-- question_sd: The standard deviation of `as_question`.
-- example_sd: The standard deviation of `as_example`.
-- ratio: `question_sd` divided by `example_sd`.
-- @result
CREATE OR REPLACE VIEW score_spreads AS
-- One row per pair and role.
WITH sums AS MATERIALIZED (
    SELECT
        model, method, pair_set, pair_id, answered,
        unnest([TRUE, FALSE]) AS is_asked,
        unnest([as_question, as_example]) AS total
    FROM score_sums
    WHERE answered > 0 AND as_example IS NOT NULL
),

wholes AS (
    SELECT
        model, method, pair_set, is_asked,
        count(*) AS pairs,
        sum(total) AS total,
        sum(total * total) AS squares,
        sum(answered) AS answered
    FROM sums
    GROUP BY model, method, pair_set, is_asked
),

-- The cells of the matrix that are not 0. A file may ask one question twice.
cells AS (
    SELECT model, method, asked_pair_id, example_pair_id, sum(points_for(rank)) AS points
    FROM analogy_ranks
    WHERE points_for(rank) > 0
    GROUP BY model, method, asked_pair_id, example_pair_id
),

-- One row per cell and role. The partner is the cell's other pair.
earnings AS (
    SELECT
        model,
        method,
        unnest([TRUE, FALSE]) AS is_asked,
        unnest([asked_pair_id, example_pair_id]) AS pair_id,
        unnest([example_pair_id, asked_pair_id]) AS partner_id,
        points
    FROM cells
),

-- What the other pairs' sums, and their squares, lose when a pair is left out.
losses AS (
    SELECT
        model, method, is_asked,
        earnings.partner_id AS pair_id,
        sum(earnings.points) AS total,
        sum(sums.total * sums.total - (sums.total - earnings.points) ** 2) AS squares
    FROM earnings
    INNER JOIN sums USING (model, method, is_asked, pair_id)
    GROUP BY model, method, is_asked, earnings.partner_id
),

sds_of_others AS (
    SELECT
        model, method, pair_set, is_asked, pair_id,
        sd_from_sums(
            wholes.pairs - 1,
            wholes.total - sums.total - coalesce(losses.total, 0),
            wholes.squares - sums.total * sums.total - coalesce(losses.squares, 0)
        ) AS sd
    FROM sums
    INNER JOIN wholes USING (model, method, pair_set, is_asked)
    LEFT JOIN losses USING (model, method, is_asked, pair_id)
),

jackknives AS (
    SELECT
        model, method, pair_set,
        jackknife_error(ln(nullif(asked.sd, 0) / nullif(given.sd, 0))) AS error
    FROM sds_of_others AS asked
    INNER JOIN sds_of_others AS given USING (model, method, pair_set, pair_id)
    WHERE asked.is_asked AND NOT given.is_asked
    GROUP BY model, method, pair_set
),

spreads AS (
    SELECT
        model, method, pair_set,
        asked.pairs,
        sd_from_sums(asked.pairs, asked.total, asked.squares) AS question_sd,
        sd_from_sums(given.pairs, given.total, given.squares) AS example_sd,
        ratio_margin(jackknives.error ** 2, asked.pairs, asked.total / asked.answered) AS margin
    FROM wholes AS asked
    INNER JOIN wholes AS given USING (model, method, pair_set)
    INNER JOIN jackknives USING (model, method, pair_set)
    WHERE asked.is_asked AND NOT given.is_asked
)

SELECT
    model,
    method,
    pair_set,
    pairs,
    question_sd,
    example_sd,
    question_sd / nullif(example_sd, 0) AS ratio,
    defined(ratio * exp(-margin)) AS ratio_low,
    defined(ratio * exp(margin)) AS ratio_high
FROM spreads;
