-- One row per test of a claim by Kasahara et al. and relation that it applies to. A test compares a
-- threshold with one figure of `study_shifts`, or with the difference between two figures.
-- relation: The relation of the first figure. `other` means any relation that the paper does not
--     have, and NULL means every relation.
-- figure: The first figure.
-- other_relation: The relation of the second figure, or `same` for that of the first; NULL if there
--     is no second figure.
-- other_figure: The second figure, which is subtracted from the first.
-- direction: 1 if the claim is that the estimate lies above the threshold, and -1 for below.
CREATE OR REPLACE VIEW study_tests AS
SELECT
    claim_number,
    test_number,
    claim,
    measure,
    unnest(relations) AS relation,
    figure,
    other_relation,
    other_figure,
    threshold::DOUBLE AS threshold,
    direction
FROM (
    VALUES
        -- Each test has three lines: its numbers and claim; its measure; and then relations,
        -- figure, other_relation, other_figure, threshold and direction.
        (
            1, 1, 'The two weights correlate moderately',
            'Pearson of the two weights',
            ['synonymy', 'antonymy'], 'pearson', NULL, NULL, 0.3, 1
        ),
        (
            1, 2, 'The two weights correlate',
            'Pearson of the two weights',
            ['associativity', 'other'], 'pearson', NULL, NULL, 0, 1
        ),
        (
            1, 3, 'They correlate less in associativity',
            'Pearson, minus that of associativity',
            ['synonymy', 'antonymy'], 'pearson', 'associativity', 'pearson', 0, 1
        ),
        (
            2, 4, 'Most accept an association recollected once',
            'Mean share who accept a pair recollected once',
            ['associativity'], 'once', NULL, NULL, 0.5, 1
        ),
        (
            2, 5, 'Most reject other pairs recollected once',
            'Mean share who accept a pair recollected once',
            ['synonymy', 'antonymy'], 'once', NULL, NULL, 0.5, -1
        ),
        (
            3, 6, 'Controls pass more often in associativity',
            'Mean share who accept a control, minus that in associativity',
            ['synonymy', 'antonymy'], 'control', 'associativity', 'control', 0, -1
        ),
        (
            4, 7, 'Definitions retrieve better than a thesaurus',
            '11-point precision, minus that of the thesaurus',
            [NULL], 'dictionary', 'same', 'thesaurus', 0, 1
        ),
        (
            4, 8, 'Definitions retrieve synonyms best',
            '11-point precision, minus that for synonymy',
            ['antonymy', 'associativity'], 'dictionary', 'synonymy', 'dictionary', 0, -1
        )
) AS listed (
    claim_number, test_number, claim, measure, relations, figure, other_relation, other_figure,
    threshold, direction
);
