-- One row per family trained with several seeds, part, method and pair: the mean and spread of the
-- pair's score sums over the seeds.
-- seeds: How many models the figures are computed from.
-- as_question: The mean of the pair's points as (C, D).
-- as_question_sd: Their standard deviation.
-- as_example: The mean of the pair's points as (A, B).
-- as_example_sd: Their standard deviation.
-- @order family, part, method, pair_set, as_question DESC
-- @result
CREATE OR REPLACE VIEW pair_seed_spreads AS
SELECT
    models.family,
    models.part,
    sums.method,
    sums.pair_set,
    sums.word,
    sums.answer,
    count(*) AS seeds,
    avg(sums.as_question) AS as_question,
    defined(stddev_samp(sums.as_question)) AS as_question_sd,
    avg(sums.as_example) AS as_example,
    defined(stddev_samp(sums.as_example)) AS as_example_sd
FROM score_sums AS sums
INNER JOIN models ON sums.model = models.model
WHERE models.seed IS NOT NULL
GROUP BY ALL
HAVING count(*) > 1;
