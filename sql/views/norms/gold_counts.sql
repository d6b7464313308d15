-- One row per study and relation: the size of its gold standard.
-- pairs: How many gold pairs there are.
-- stimuli: How many stimuli have a gold target.
-- targets_per_stimulus: The first divided by the second.
-- @result
CREATE OR REPLACE VIEW gold_counts AS
SELECT
    study,
    relation,
    basis,
    count(*) AS pairs,
    count(DISTINCT stimulus) AS stimuli,
    pairs / stimuli AS targets_per_stimulus
FROM gold_standard
GROUP BY study, relation, basis;
