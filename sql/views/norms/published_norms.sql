-- One row per relation: the figures that Kasahara et al. published, for comparison with a study's.
-- targets: How many different pairs were written.
-- recollected_once: How many of them were written by one subject.
-- recollected_more: How many of them were written by two or more subjects.
-- targets_per_stimulus: Gold targets per stimulus.
-- thesaurus_precision: The thesaurus's 11-point precision.
-- controls_accepted: The share of controls that a majority accepted, where the paper gives it.
CREATE OR REPLACE VIEW published_norms AS
SELECT
    relation,
    targets,
    recollected_once,
    recollected_more,
    pearson::DOUBLE AS pearson,
    targets_per_stimulus::DOUBLE AS targets_per_stimulus,
    thesaurus_precision::DOUBLE AS thesaurus_precision,
    controls_accepted::DOUBLE AS controls_accepted
FROM (
    VALUES
        ('synonymy', 7988, 5079, 2909, 0.465, 5.15, 0.03, NULL),
        ('antonymy', 6514, 4285, 2229, 0.418, 3.49, 0.01, NULL),
        ('associativity', 25633, 17418, 8215, 0.294, 29.85, 0.01, 0.054)
) AS paper (
    relation, targets, recollected_once, recollected_more, pearson, targets_per_stimulus,
    thesaurus_precision, controls_accepted
);
