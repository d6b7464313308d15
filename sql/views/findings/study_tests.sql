-- One row per test of a claim by Kasahara et al. and relation that it applies to. The estimate is a
-- figure of `study_shifts`, or the difference between two. Above the threshold, it favours the
-- claim.
-- relation: The relation that the test is listed under, which is that of its own figure. `other`
--     means any relation that the paper does not have, and NULL means every relation.
-- figure: The test's own figure.
-- other_relation: The relation of the other figure, or `same` for the test's own; NULL if there is
--     no other figure.
-- other_figure: The figure that the test's own is compared with.
-- formula: How the estimate follows from the two figures: `own`, `1 - own`, `own - other` or
--     `other - own`.
CREATE OR REPLACE VIEW study_tests AS
WITH by_relation AS (
    SELECT *, unnest(relations) AS relation
    FROM (
        VALUES
            -- Each test has three lines: its numbers and claim; its measure; and then relations,
            -- figure, other_relation, other_figure, formula and threshold. {} is the relation.
            (
                1, 1, 'The two weights correlate moderately',
                'Pearson of the two weights',
                ['synonymy', 'antonymy'], 'pearson', NULL, NULL, 'own', 0.3
            ),
            (
                1, 2, 'The two weights correlate',
                'Pearson of the two weights',
                ['associativity', 'other'], 'pearson', NULL, NULL, 'own', 0
            ),
            (
                1, 3, 'The weights correlate more in {} than in associativity',
                'Pearson in {}, minus that in associativity',
                ['synonymy', 'antonymy'], 'pearson', 'associativity', 'pearson', 'own - other', 0
            ),
            (
                2, 4, 'Most accept a pair recollected once in {}',
                'Mean share who accept a pair recollected once',
                ['associativity'], 'once', NULL, NULL, 'own', 0.5
            ),
            (
                2, 5, 'Most reject a pair recollected once in {}',
                'Mean share who reject a pair recollected once',
                ['synonymy', 'antonymy'], 'once', NULL, NULL, '1 - own', 0.5
            ),
            (
                3, 6, 'Controls pass more often in associativity than in {}',
                'Mean share who accept a control in associativity, minus that in {}',
                ['synonymy', 'antonymy'], 'control', 'associativity', 'control', 'other - own', 0
            ),
            (
                4, 7, 'Definitions retrieve better than a thesaurus',
                '11-point precision of the dictionary, minus that of the thesaurus',
                [NULL], 'dictionary', 'same', 'thesaurus', 'own - other', 0
            ),
            (
                4, 8, 'Definitions retrieve better in synonymy than in {}',
                '11-point precision in synonymy, minus that in {}',
                ['antonymy', 'associativity'], 'dictionary', 'synonymy', 'dictionary',
                'other - own', 0
            )
    ) AS listed (
        claim_number, test_number, claim, measure, relations, figure, other_relation, other_figure,
        formula, threshold
    )
)

SELECT
    claim_number,
    test_number,
    replace(claim, '{}', coalesce(relation, '')) AS claim,
    replace(measure, '{}', coalesce(relation, '')) AS measure,
    relation,
    figure,
    other_relation,
    other_figure,
    formula,
    threshold::DOUBLE AS threshold
FROM by_relation;
