-- One row per experiment, pair, arm and seed: how the pair scores with that arm's vectors. In the
-- arm `random` of contexts, each figure is the mean of the two random halves.
-- occurrences: From how many occurrences the word that was cut up was learnt. If both were, the
--     rarer one.
-- questions: How many questions ask for the pair. `mean_points` times this is its score sum.
-- placebo_points: Its mean points with meaningless offsets.
-- @order step_id, pair_id, occurrences, arm, seed
-- @result
CREATE OR REPLACE VIEW experiment_results AS
WITH by_draw AS (
    SELECT
        step_id,
        seed,
        arm,
        draw,
        asked_pair_id AS pair_id,
        count(*) FILTER (method = paper_method()) AS questions,
        avg(points_for(rank)) FILTER (method = paper_method()) AS mean_points,
        median(rank) FILTER (method = paper_method()) AS median_rank,
        avg(points_for(rank)) FILTER (method = 'placebo') AS placebo_points,
        max(rank) FILTER (method = 'neighbour') AS neighbour_rank
    FROM experiment_ranks
    GROUP BY step_id, seed, arm, draw, asked_pair_id
)

SELECT
    experiments.experiment,
    experiments.model,
    experiments.pair_set,
    pairs.word,
    pairs.answer,
    treated.arm,
    treated.seed,
    treated.occurrences,
    avg(scored.mean_points) AS mean_points,
    avg(scored.median_rank) AS median_rank,
    avg(treated.cosine) AS cosine,
    scored.questions,
    avg(scored.placebo_points) AS placebo_points,
    avg(scored.neighbour_rank) AS neighbour_rank,
    experiments.hypothesis,
    treated.pair_id,
    treated.step_id
FROM experiment_pairs AS treated
INNER JOIN by_draw AS scored USING (step_id, seed, arm, draw, pair_id)
INNER JOIN experiments ON treated.step_id = experiments.step_id
INNER JOIN word_pairs AS pairs ON treated.pair_id = pairs.pair_id
GROUP BY ALL;
