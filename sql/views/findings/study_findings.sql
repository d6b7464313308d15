-- One row per study, relation and test of a claim by Kasahara et al. An estimate above its
-- threshold favours the claim. Intervals treat the stimuli as a sample, and the judges too where
-- there are raw judgments; loaded counts name no judges. With fewer than ten stimuli or four
-- judges, the verdict is "too little data". A claim with no data gets one row without figures.
-- model: The dictionary, for a claim about retrieval.
CREATE OR REPLACE VIEW study_findings AS
WITH with_scales AS (
    SELECT
        *,
        other_relation IS NOT NULL AS is_difference,
        CASE WHEN figure = 'pearson' THEN 2 ELSE 1 END AS largest_difference,
        CASE
            WHEN figure = 'once' AND margin IS NOT NULL
                THEN
                    share_interval(estimate, (margin / t_critical(stimuli - 1)) ** 2, stimuli)
        END AS wilson
    FROM study_estimates
),

with_intervals AS (
    SELECT
        *,
        CASE
            WHEN is_difference THEN clamped(estimate - margin, -largest_difference, NULL)
            WHEN figure = 'pearson' THEN weight_correlation_bound(estimate, bias, -margin)
            ELSE wilson['low']
        END AS low,
        CASE
            WHEN is_difference THEN clamped(estimate + margin, NULL, largest_difference)
            WHEN figure = 'pearson' THEN weight_correlation_bound(estimate, bias, margin)
            ELSE wilson['high']
        END AS high
    FROM with_scales
),

tested AS (
    SELECT
        found.*,
        CASE WHEN found.figure = 'pearson' THEN own.pearson - coalesce(other.pearson, 0) END
            AS published
    FROM with_intervals AS found
    LEFT JOIN published_norms AS own ON found.relation_kind = own.relation
    LEFT JOIN published_norms AS other ON found.other_relation = other.relation
),

-- A claim with no data is worded as its first test. Synonymy stands for antonymy too.
claims AS (
    SELECT
        claim_number,
        min(test_number) AS first_test,
        first(claim ORDER BY test_number ASC, relation DESC) AS claim
    FROM study_tests
    GROUP BY claim_number
)

SELECT
    claims.claim_number,
    coalesce(found.test_number, claims.first_test) AS test_number,
    coalesce(found.claim, claims.claim) AS claim,
    nullif(found.retriever, '') AS model,
    studies.study,
    found.relation,
    found.rival,
    found.measure,
    found.estimate,
    defined(found.low) AS estimate_low,
    defined(found.high) AS estimate_high,
    defined(found.published) AS published,
    found.threshold,
    -- With too little data, `verdict` is given no lower end, and says so.
    verdict(
        CASE WHEN is_enough_for_verdict(found.stimuli) THEN estimate_low END,
        estimate_high,
        found.threshold
    ) AS verdict,
    studies.is_generated OR coalesce(lexicons.is_generated, FALSE) AS is_generated
FROM studies
CROSS JOIN claims
LEFT JOIN tested AS found
    ON studies.study = found.study AND claims.claim_number = found.claim_number
LEFT JOIN lexicons ON found.retriever = lexicons.lexicon;
