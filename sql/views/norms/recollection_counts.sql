-- One row per study and relation: how many targets were recollected (the paper's Table 2).
-- targets: How many different pairs were written.
-- recollected_once: How many of them were written by one subject.
-- recollected_more: How many of them were written by two or more subjects.
-- @result
CREATE OR REPLACE VIEW recollection_counts AS
SELECT
    study,
    relation,
    count(*) FILTER (weight >= 1) AS targets,
    count(*) FILTER (weight = 1) AS recollected_once,
    count(*) FILTER (weight >= 2) AS recollected_more
FROM recollection_weights
GROUP BY study, relation;
