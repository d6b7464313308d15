-- One row per model, method, pair set and kind of wrong answer: how often it came first.
-- wins: In how many questions such a word came first.
-- share: Its share of all questions that a wrong answer won.
-- @order model, method, pair_set, wins DESC
-- @result
CREATE OR REPLACE VIEW miss_kinds AS
SELECT
    model,
    method,
    pair_set,
    miss,
    sum(wins)::BIGINT AS wins,
    sum(wins) / sum(sum(wins)) OVER (PARTITION BY model, method, pair_set) AS share
FROM wrong_answers
GROUP BY model, method, pair_set, miss;
