-- One row per study, relation and test of a claim by Kasahara et al. Intervals are the jackknife
-- over stimuli, and fewer than ten are too little data. A claim with no data gets one empty row.
-- model: The dictionary, for a claim about retrieval.
CREATE OR REPLACE VIEW study_findings AS
WITH shifts AS MATERIALIZED (
    SELECT *, dense_rank() OVER (ORDER BY study, relation, figure, retriever) AS term
    FROM study_shifts
),

terms AS MATERIALIZED (
    SELECT
        term, study, relation, figure, retriever,
        coalesce(paper_relation(relation), 'other') AS kind,
        max(estimate) AS estimate,
        count(*) AS stimuli
    FROM shifts
    GROUP BY term, study, relation, figure, retriever
),

contrasts AS MATERIALIZED (
    SELECT
        tests.*,
        own.study,
        own.relation AS own_relation,
        own.kind,
        own.retriever,
        [own.term, coalesce(other.term, 0)] AS compared,
        CASE WHEN tests.other_relation = 'same' THEN other.retriever END AS rival,
        own.estimate - CASE WHEN other.term IS NULL THEN 0 ELSE other.estimate END AS estimate,
        least(own.stimuli, other.stimuli) AS stimuli
    FROM study_tests AS tests
    INNER JOIN terms AS own
        ON tests.figure = own.figure AND coalesce(tests.relation, own.kind) = own.kind
    LEFT JOIN terms AS other
        ON
            own.study = other.study
            AND tests.other_figure = other.figure
            AND CASE
                WHEN tests.other_relation = 'same' THEN own.relation = other.relation ELSE
                    tests.other_relation = other.kind AND own.retriever = other.retriever
            END
    WHERE tests.other_figure IS NULL OR other.term IS NOT NULL
),

contrast_shifts AS (
    SELECT
        sides.compared,
        CASE WHEN count(shifts.shift) = count(*) THEN sum(sides.sign * shifts.shift) END AS shift
    FROM (
        SELECT DISTINCT compared, unnest(compared) AS term, unnest([1, -1]) AS sign FROM contrasts
    ) AS sides
    INNER JOIN shifts ON sides.term = shifts.term
    GROUP BY sides.compared, shifts.stimulus_key
),

margins AS (
    SELECT compared, t_critical(count(*) - 1) * jackknife_error(shift) AS margin
    FROM contrast_shifts
    GROUP BY compared
),

tested AS (
    SELECT
        contrasts.*,
        -- A lone correlation gets the interval of `weight_correlations`, on Fisher's scale.
        contrasts.figure = 'pearson' AND contrasts.other_figure IS NULL AS is_lone,
        CASE WHEN contrasts.figure = 'once' THEN 0 END AS minimum,
        CASE WHEN contrasts.figure <> 'pearson' THEN 1 END AS maximum,
        margins.margin / greatest(1 - contrasts.estimate ** 2, 1e-12) AS z,
        CASE
            WHEN is_lone THEN correlation_bound(contrasts.estimate, -z) ELSE
                contrasts.estimate - margins.margin
        END AS low,
        CASE
            WHEN is_lone THEN correlation_bound(contrasts.estimate, z) ELSE
                contrasts.estimate + margins.margin
        END AS high,
        CASE
            WHEN contrasts.figure = 'pearson'
                THEN
                    own.pearson - coalesce(other.pearson, 0)
        END AS published
    FROM contrasts
    INNER JOIN margins ON contrasts.compared = margins.compared
    LEFT JOIN published_norms AS own ON contrasts.kind = own.relation
    LEFT JOIN published_norms AS other ON contrasts.other_relation = other.relation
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
    coalesce(tested.test_number, claims.first_test) AS test_number,
    coalesce(tested.claim, claims.claim) AS claim,
    nullif(tested.retriever, '') AS model,
    studies.study,
    tested.own_relation AS relation,
    tested.rival,
    tested.measure,
    defined(tested.estimate) AS estimate,
    defined(clamped(tested.low, tested.minimum, tested.maximum)) AS estimate_low,
    defined(clamped(tested.high, tested.minimum, tested.maximum)) AS estimate_high,
    defined(tested.published) AS published,
    tested.threshold,
    verdict(
        CASE
            WHEN
                tested.stimuli >= 10
                THEN CASE WHEN tested.direction > 0 THEN tested.low ELSE -tested.high END
        END,
        tested.high,
        tested.direction * tested.threshold
    ) AS verdict,
    studies.is_generated OR coalesce(lexicons.is_generated, FALSE) AS is_generated
FROM studies
CROSS JOIN claims
LEFT JOIN tested ON studies.study = tested.study AND claims.claim_number = tested.claim_number
LEFT JOIN lexicons ON tested.retriever = lexicons.lexicon;
