-- One row per study, relation and test of `study_tests` that it has data for: the estimate, and how
-- uncertain it is. Stimuli are treated as a sample, and so are the judges of raw judgments. Loaded
-- counts name no judges, so their margins allow for stimuli only, as do those of retrieval.
-- figure: The figure of `study_shifts` that is tested.
-- relation_kind: The paper's name for the relation, or `other`.
-- other_relation: The relation of the figure that it is compared with, as in `study_tests`.
-- retriever: The dictionary, for an 11-point precision; otherwise empty.
-- stimuli: How many stimuli the figure has. Of two figures, the smaller number.
-- bias: By how much the jackknife finds the estimate too high. Only a correlation allows for it.
-- margin: Half the width of the 95% interval, before it is fitted to the figure's range.
CREATE OR REPLACE VIEW study_estimates AS
WITH judged AS MATERIALIZED (
    SELECT * FROM judged_pairs
),

-- A term is one figure of one study, relation and retriever. A contrast uses one term or two.
shifts AS MATERIALIZED (
    SELECT *, dense_rank() OVER (ORDER BY study, relation, figure, retriever) AS term
    FROM study_shifts_for('judged')
),

terms AS MATERIALIZED (
    SELECT
        term, study, relation, figure, retriever,
        coalesce(paper_relation(relation), 'other') AS relation_kind,
        max(estimate) AS estimate,
        count(*) AS stimuli,
        effective_count(size) AS effective_stimuli,
        sum(size) AS pairs,
        avg(is_miss::INTEGER) AS misses
    FROM shifts
    GROUP BY term, study, relation, figure, retriever
),

contrasts AS MATERIALIZED (
    SELECT * FROM study_contrasts('terms')
),

signed_terms AS MATERIALIZED (
    SELECT contrast, term, sign FROM contrasts
    UNION ALL
    SELECT contrast, other_term AS term, -sign AS sign FROM contrasts
    WHERE other_term IS NOT NULL
),

sizes AS (
    SELECT
        signed.contrast,
        min(terms.stimuli) AS stimuli,
        min(terms.effective_stimuli) AS effective_stimuli,
        max(terms.misses) AS misses,
        avg(terms.estimate) AS mean_of_terms,
        sqrt(
            sum(least_pearson_margin(terms.estimate, terms.pairs) ** 2)
            FILTER (terms.figure = 'pearson')
        ) AS least_margin
    FROM signed_terms AS signed
    INNER JOIN terms ON signed.term = terms.term
    GROUP BY signed.contrast
),

-- How a contrast changes when one stimulus is left out of both terms; NULL if either is undefined.
shifts_of_stimuli AS (
    SELECT
        signed.contrast,
        CASE WHEN count(shifts.shift) = count(*) THEN sum(signed.sign * shifts.shift) END AS shift
    FROM signed_terms AS signed
    INNER JOIN shifts ON signed.term = shifts.term
    GROUP BY signed.contrast, shifts.stimulus_key
),

by_stimuli AS (
    SELECT contrast, jackknife_error(shift) AS jackknife, jackknife_bias(shift) AS bias
    FROM shifts_of_stimuli
    GROUP BY contrast
),

numbered_influences AS (
    SELECT pairs.*, terms.term
    FROM pair_influences('judged') AS pairs
    INNER JOIN terms USING (study, relation, figure)
),

shifts_of_judges AS MATERIALIZED (
    SELECT signed.contrast, own.* REPLACE (signed.sign * own.shift AS shift)
    FROM judge_shifts('numbered_influences') AS own
    INNER JOIN signed_terms AS signed ON own.term = signed.term
),

with_errors AS (
    SELECT
        contrasts.*,
        sizes.* EXCLUDE (sizes.contrast),
        by_stimuli.bias,
        -- A lexicon that mostly scores 0 owes its mean to a few high scores, and a small sample may
        -- have none. So the error allows for one more stimulus, whose distance from the mean is
        -- half the share of misses.
        sqrt(by_stimuli.jackknife ** 2 + coalesce(sizes.misses / 2 / sizes.stimuli, 0) ** 2)
            AS stimulus_error,
        CASE WHEN by_judges.contrast IS NULL THEN 0 ELSE by_judges.margin END AS judge_margin,
        -- Likewise, a few lenient judges accept most of the controls that pass, and a small panel
        -- may have none. So the margin leaves room for one judge who differs from the others by 1.2
        -- standard deviations of a single judgment.
        CASE
            WHEN contrasts.figure = 'control'
                THEN
                    1.2
                    * sqrt(sizes.mean_of_terms * (1 - sizes.mean_of_terms))
                    * by_judges.judge_share
        END AS margin_of_one_judge
    FROM contrasts
    INNER JOIN sizes ON contrasts.contrast = sizes.contrast
    INNER JOIN by_stimuli ON contrasts.contrast = by_stimuli.contrast
    LEFT JOIN judge_margins('shifts_of_judges') AS by_judges
        ON contrasts.contrast = by_judges.contrast
)

SELECT
    study, relation, claim_number, test_number, claim, measure, figure, relation_kind,
    other_relation, retriever, rival, threshold, stimuli, bias,
    defined(estimate) AS estimate,
    defined(
        clamped(
            crossed_margin(stimulus_error, effective_stimuli, least_margin, judge_margin),
            margin_of_one_judge,
            NULL
        )
    ) AS margin
FROM with_errors;
