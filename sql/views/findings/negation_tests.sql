-- One row per test on analogies. Claim 0 must hold before the paper's claims can say anything
-- about the offset. The experiments test claims 2 and 3 as causes.
-- predictor: The test's name in `negation_estimates`.
CREATE OR REPLACE VIEW negation_tests AS
SELECT claim_number, test_number, predictor, threshold::DOUBLE AS threshold, claim, measure
FROM (
    VALUES
        (
            0, 0, 'gain', 0, 'The offset adds to the nearest neighbour',
            'Mean points, minus those of the nearest neighbour alone'
        ),
        (
            1, 1, 'spread', 2, 'The pair asked matters far more than the example',
            'SD of score sums, as question over as example'
        ),
        (
            2, 2, 'answer frequency', 0, 'Pairs with a frequent answer score higher',
            'Spearman of answer frequency and score'
        ),
        (
            2, 3, 'smaller frequency', 0, 'Pairs with two frequent words score higher',
            'Spearman of the smaller frequency and score'
        ),
        (
            3, 4, 'intersection, top 30', 0, 'Shared contexts go with a higher score',
            'Pearson of intersection and score, over the 30 most frequent answers at most'
        ),
        (
            3, 5, 'intersection given frequency', 0,
            'Shared contexts predict the score beyond frequency',
            'Partial correlation of the ranks of intersection and score, given both frequencies'
        ),
        (
            2, 6, 'frequency', 0, 'Experiment: more occurrences raise the score',
            'Mean points from the rest of the answer, minus those from 10 occurrences'
        ),
        (
            3, 7, 'contexts', 0, 'Experiment: shared contexts raise the score',
            'Mean points from the half with shared contexts, minus those from a random half'
        ),
        (
            3, 8, 'split', 0, 'Experiment: the score rises without',
            'Mean points without those uses, minus those without as many at random'
        )
) AS listed (claim_number, test_number, predictor, threshold, claim, measure);
