-- One row per study, relation and test of a claim by Kasahara et al. Intervals come from a
-- jackknife over stimuli. With fewer than ten stimuli, the verdict is "too little data". A claim
-- with no data gets one row without figures.
-- model: The dictionary, for a claim about retrieval.
CREATE OR REPLACE VIEW study_findings AS
-- For each figure that is tested: whether it is a correlation, and where its interval is cut off.
WITH figures AS (
    SELECT *
    FROM (
        VALUES
            ('pearson', TRUE, NULL, NULL),
            ('once', FALSE, 0, 1),
            ('control', FALSE, NULL, 1),
            ('dictionary', FALSE, NULL, 1)
    ) AS listed (figure, is_correlation, minimum, maximum)
),

-- A term is one figure of one study, relation and retriever. A test uses one term or two.
shifts AS MATERIALIZED (
    SELECT *, dense_rank() OVER (ORDER BY study, relation, figure, retriever) AS term
    FROM study_shifts
),

terms AS MATERIALIZED (
    SELECT
        term, study, relation, figure, retriever,
        coalesce(paper_relation(relation), 'other') AS relation_kind,
        max(estimate) AS estimate,
        count(*) AS stimuli
    FROM shifts
    GROUP BY term, study, relation, figure, retriever
),

-- Each test, once for every term that it applies to.
first_terms AS MATERIALIZED (
    SELECT
        terms.*, tests.claim_number, tests.test_number, tests.claim, tests.measure,
        tests.other_relation, tests.other_figure, tests.threshold, tests.direction
    FROM study_tests AS tests
    INNER JOIN terms ON tests.figure = terms.figure
    WHERE tests.relation IS NULL OR tests.relation = terms.relation_kind
),

with_second_terms AS (
    -- The term alone.
    SELECT *, NULL AS other_term, 0 AS other_estimate, stimuli AS other_stimuli, NULL AS rival
    FROM first_terms
    WHERE other_figure IS NULL
    UNION ALL
    -- Against another retriever, in the same relation.
    SELECT
        own.*, other.term AS other_term, other.estimate AS other_estimate,
        other.stimuli AS other_stimuli, other.retriever AS rival
    FROM first_terms AS own
    INNER JOIN terms AS other
        ON own.study = other.study AND own.other_figure = other.figure
    WHERE own.other_relation = 'same' AND own.relation = other.relation
    UNION ALL
    -- Against another relation, with the same retriever.
    SELECT
        own.*, other.term AS other_term, other.estimate AS other_estimate,
        other.stimuli AS other_stimuli, NULL AS rival
    FROM first_terms AS own
    INNER JOIN terms AS other
        ON own.study = other.study AND own.other_figure = other.figure
    WHERE own.other_relation = other.relation_kind AND own.retriever = other.retriever
),

-- A contrast is the first term minus the second, if there is a second.
contrasts AS MATERIALIZED (
    SELECT
        * EXCLUDE (estimate, other_estimate, stimuli, other_stimuli),
        row_number() OVER (ORDER BY test_number, term, other_term) AS contrast,
        estimate - other_estimate AS difference,
        least(stimuli, other_stimuli) AS fewest_stimuli
    FROM with_second_terms
),

signed_shifts AS (
    SELECT contrasts.contrast, shifts.stimulus_key, shifts.shift
    FROM contrasts
    INNER JOIN shifts ON contrasts.term = shifts.term
    UNION ALL
    SELECT contrasts.contrast, shifts.stimulus_key, -shifts.shift AS shift
    FROM contrasts
    INNER JOIN shifts ON contrasts.other_term = shifts.term
),

-- How a contrast changes when one stimulus is left out of both terms; NULL if either is undefined.
contrast_shifts AS (
    SELECT contrast, CASE WHEN count(shift) = count(*) THEN sum(shift) END AS shift
    FROM signed_shifts
    GROUP BY contrast, stimulus_key
),

margins AS (
    SELECT contrast, jackknife_margin(shift) AS margin
    FROM contrast_shifts
    GROUP BY contrast
),

with_margins AS (
    SELECT
        contrasts.*,
        figures.minimum,
        figures.maximum,
        margins.margin,
        -- A single correlation gets the same interval as in `weight_correlations`.
        figures.is_correlation AND contrasts.other_term IS NULL AS uses_fisher_scale,
        CASE WHEN figures.is_correlation THEN own.pearson - coalesce(other.pearson, 0) END
            AS published
    FROM contrasts
    INNER JOIN margins ON contrasts.contrast = margins.contrast
    LEFT JOIN figures ON contrasts.figure = figures.figure
    LEFT JOIN published_norms AS own ON contrasts.relation_kind = own.relation
    LEFT JOIN published_norms AS other ON contrasts.other_relation = other.relation
),

tested AS (
    SELECT
        *,
        on_fisher_scale(margin, difference) AS fisher_margin,
        CASE
            WHEN uses_fisher_scale THEN correlation_bound(difference, -fisher_margin)
            ELSE difference - margin
        END AS low,
        CASE
            WHEN uses_fisher_scale THEN correlation_bound(difference, fisher_margin)
            ELSE difference + margin
        END AS high
    FROM with_margins
),

-- `verdict` tests for "above", so a claim of "below" is judged with all signs reversed.
oriented AS (
    SELECT
        *,
        CASE WHEN direction > 0 THEN low ELSE -high END AS oriented_low,
        CASE WHEN direction > 0 THEN high ELSE -low END AS oriented_high,
        direction * threshold AS oriented_threshold
    FROM tested
),

claims AS (
    SELECT
        claim_number,
        min(test_number) AS first_test,
        arg_min(claim, test_number) AS claim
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
    defined(found.difference) AS estimate,
    defined(clamped(found.low, found.minimum, found.maximum)) AS estimate_low,
    defined(clamped(found.high, found.minimum, found.maximum)) AS estimate_high,
    defined(found.published) AS published,
    found.threshold,
    -- With too little data, `verdict` is given no lower end, and says so.
    verdict(
        CASE WHEN is_enough_for_verdict(found.fewest_stimuli) THEN found.oriented_low END,
        found.oriented_high,
        found.oriented_threshold
    ) AS verdict,
    studies.is_generated OR coalesce(lexicons.is_generated, FALSE) AS is_generated
FROM studies
CROSS JOIN claims
LEFT JOIN oriented AS found
    ON studies.study = found.study AND claims.claim_number = found.claim_number
LEFT JOIN lexicons ON found.retriever = lexicons.lexicon;
