-- One row per experiment, pair and arm: the means of `experiment_results` over the seeds.
-- occurrences: From how many occurrences the word that was cut up was learnt. If both were, the
--     rarer one.
-- score_sum: The pair's total points over all examples.
-- lowest_sum: The score sum of its worst seed.
-- highest_sum: The score sum of its best seed.
-- median_rank: The median over the seeds of the answer's median rank.
-- placebo_sum: Its score sum with meaningless offsets.
-- @order step_id, pair_id, occurrences, arm
-- @result
CREATE OR REPLACE VIEW experiment_means AS
SELECT
    experiment,
    hypothesis,
    model,
    pair_set,
    word,
    answer,
    arm,
    occurrences,
    count(*) AS seeds,
    questions,
    defined(avg(mean_points)) AS mean_points,
    defined(avg(mean_points * questions)) AS score_sum,
    defined(min(mean_points * questions)) AS lowest_sum,
    defined(max(mean_points * questions)) AS highest_sum,
    median(median_rank) AS median_rank,
    median(neighbour_rank) AS neighbour_rank,
    defined(avg(cosine)) AS cosine,
    defined(avg(placebo_points * questions)) AS placebo_sum,
    pair_id,
    step_id
FROM experiment_results
GROUP BY ALL;
