-- Applies `study_tests` to terms: one row per test and term, or two terms, that it can be made on.
-- A term is one figure of one study, relation and retriever. Takes the name of a table with those
-- four columns, `term` (its number), `relation_kind` and `estimate`.
-- `sign` is 1 if the test's own term counts for the claim, and -1 if it counts against it.
CREATE OR REPLACE MACRO study_contrasts(study_terms) AS TABLE
WITH own_terms AS MATERIALIZED (
    SELECT
        terms.term, terms.study, terms.relation, terms.relation_kind, terms.retriever,
        terms.estimate, tests.* EXCLUDE (relation)
    FROM study_tests AS tests
    INNER JOIN query_table(study_terms) AS terms ON tests.figure = terms.figure
    WHERE tests.relation IS NULL OR tests.relation = terms.relation_kind
),

with_other_terms AS (
    -- The term alone.
    SELECT *, NULL AS other_term, NULL AS other_estimate, NULL AS rival
    FROM own_terms
    WHERE other_figure IS NULL
    UNION ALL
    -- Against another retriever, in the same relation.
    SELECT
        own.*, other.term AS other_term, other.estimate AS other_estimate, other.retriever AS rival
    FROM own_terms AS own
    INNER JOIN query_table(study_terms) AS other
        ON own.study = other.study AND own.other_figure = other.figure
    WHERE own.other_relation = 'same' AND own.relation = other.relation
    UNION ALL
    -- Against another relation, with the same retriever.
    SELECT own.*, other.term AS other_term, other.estimate AS other_estimate, NULL AS rival
    FROM own_terms AS own
    INNER JOIN query_table(study_terms) AS other
        ON own.study = other.study AND own.other_figure = other.figure
    WHERE own.other_relation = other.relation_kind AND own.retriever = other.retriever
)

SELECT
    * EXCLUDE (estimate, other_estimate),
    row_number() OVER (ORDER BY test_number, term, other_term) AS contrast,
    CASE WHEN starts_with(formula, 'own') THEN 1 ELSE -1 END AS sign,
    CASE formula
        WHEN 'own' THEN with_other_terms.estimate
        WHEN '1 - own' THEN 1 - with_other_terms.estimate
        WHEN 'own - other' THEN with_other_terms.estimate - other_estimate
        WHEN 'other - own' THEN other_estimate - with_other_terms.estimate
    END AS estimate
FROM with_other_terms;
