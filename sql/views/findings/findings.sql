-- One row per test of a claim in either paper, with its interval, its verdict and, for
-- analogies, a placebo.
-- model: The model, or for a claim about retrieval the dictionary.
-- caveat: Why a supported claim says nothing about the offset; otherwise NULL.
-- @order paper DESC, study, pair_set, model NULLS FIRST, test_number, relation DESC
-- @result
CREATE OR REPLACE VIEW findings AS
SELECT
    'Kikuchi' AS paper, claim_number, claim, model, pair_set,
    NULL::VARCHAR AS study, NULL::VARCHAR AS relation,
    measure, estimate, estimate_low, estimate_high, published, threshold, verdict, is_generated,
    NULL::VARCHAR AS rival, test_number, placebo, placebo_verdict, caveat, published_from
FROM negation_findings
UNION ALL
SELECT
    'Kasahara' AS paper, claim_number, claim, model, NULL AS pair_set,
    study, relation,
    measure, estimate, estimate_low, estimate_high, published, threshold, verdict, is_generated,
    rival, test_number, NULL AS placebo, NULL AS placebo_verdict, NULL AS caveat,
    CASE WHEN published IS NOT NULL THEN 'its Table 3' END AS published_from
FROM study_findings;
