-- One row per study, relation and kind of weight: how well a second panel of the same size would
-- agree with this one. Recollection needs only counts, and relevancy needs raw judgments. Stimuli
-- and pairs with a single subject are left out.
-- pearson: For relevancy, the expected correlation between two halves of the judges, by the
--     Spearman-Brown formula. NULL for recollection.
-- reliability: For recollection, the expected cosine between the counts of the two panels. For
--     relevancy, the expected correlation between their shares; this is Cronbach's alpha if every
--     judge judged every pair.
-- @result
CREATE OR REPLACE VIEW split_half_reliability AS
WITH votes AS MATERIALIZED (
    SELECT
        study, relation, step_id, subject,
        count(*) OVER pair AS asked,
        avg(acceptance) OVER pair AS share,
        -- Squared and added up over a pair's judges, these give the sampling variance of its share.
        (acceptance - share) / sqrt(asked * (asked - 1)) AS deviation
    FROM counted_judgments
    WINDOW pair AS (PARTITION BY study, relation, stimulus_key, target_key)
    QUALIFY asked > 1
),

-- Each vote stands for 1 / asked of its pair, so these add up to sums over pairs.
by_judge AS (
    SELECT
        votes.study,
        votes.relation,
        sum(1 / votes.asked) AS pairs,
        sum(votes.share / votes.asked) AS shares,
        sum(votes.share ** 2 / votes.asked) AS squared_shares,
        sum(votes.deviation ** 2) AS noise,
        sum(votes.deviation) AS leniency
    FROM votes
    INNER JOIN judges ON votes.step_id = judges.step_id AND votes.subject = judges.subject
    GROUP BY votes.study, votes.relation, judges.judge
),

-- Sums of squares over pairs. Leniency that moves all pairs alike does not lower a correlation, so
-- it is taken out of the noise.
by_relation AS (
    SELECT
        study,
        relation,
        round(sum(pairs))::BIGINT AS judged,
        sum(noise) - sum(leniency ** 2) / judged AS of_noise,
        CASE
            WHEN varies_by_sums(sum(pairs), sum(shares), sum(squared_shares))
                THEN
                    sum(squared_shares) - sum(shares) ** 2 / judged
        END AS of_shares,
        1 - of_noise / of_shares AS reliability
    FROM by_judge
    GROUP BY study, relation
)

SELECT
    study,
    relation,
    'relevancy' AS weight_kind,
    judged AS pairs,
    defined(reliability / (2 - reliability)) AS pearson,
    defined(reliability) AS reliability
FROM by_relation
UNION ALL
-- Among n subjects, w (w - 1) n / (n - 1) is an unbiased estimate of the product of a pair's counts
-- in two separate panels.
SELECT
    study,
    relation,
    'recollection' AS weight_kind,
    count(*) AS pairs,
    NULL AS pearson,
    defined(sum(weight * (weight - 1) * (out_of / (out_of - 1))) / sum(weight ** 2)) AS reliability
FROM recollection_weights
WHERE out_of > 1 AND weight > 0
GROUP BY study, relation;
