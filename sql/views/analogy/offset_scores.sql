-- One row per model and pair set that it was asked: how parallel the pairs' offsets are (Fournier
-- et al. 2020). In a set of over 200 pairs, a seeded sample of 200 is compared.
-- concentration: The mean cosine between the offsets of two pairs.
-- pairing_consistency: How often two true offsets are more parallel than two offsets after the
--     answers were shuffled: the area under the ROC curve. 0.5 means that any answer of the set
--     would suit a word as well as its own. It pools ten seeded shuffles.
-- @result
CREATE OR REPLACE VIEW offset_scores AS
WITH sampled AS MATERIALIZED (
    SELECT *
    FROM pair_vectors
    QUALIFY
        row_number() OVER (PARTITION BY model, pair_set ORDER BY md5(word || answer), pair_id)
        <= 200
),

-- In a shuffle, the pairs stand in a ring, and each takes the next one's answer. So none keeps its
-- own. Shuffle 0 is the true pairing.
pairings AS (
    SELECT
        sampled.model,
        sampled.pair_set,
        sampled.pair_id,
        sampled.word_vector,
        shuffles.shuffle,
        CASE
            WHEN shuffles.shuffle = 0 THEN sampled.pair_id
            ELSE coalesce(lead(sampled.pair_id) OVER ring, first_value(sampled.pair_id) OVER ring)
        END AS answer_pair_id
    FROM sampled
    CROSS JOIN range(11) AS shuffles (shuffle)
    WINDOW ring AS (
        PARTITION BY sampled.model, sampled.pair_set, shuffles.shuffle
        ORDER BY md5(concat(shuffles.shuffle, sampled.word, sampled.answer)), sampled.pair_id
    )
),

offsets AS MATERIALIZED (
    SELECT
        pairings.model,
        pairings.pair_set,
        pairings.shuffle,
        pairings.pair_id,
        offset_between(pairings.word_vector, answers.answer_vector)::FLOAT[] AS own
    FROM pairings
    INNER JOIN sampled AS answers
        ON pairings.model = answers.model AND pairings.answer_pair_id = answers.pair_id
    WHERE pairings.word_vector <> answers.answer_vector
),

cosines AS (
    SELECT
        model,
        pair_set,
        shuffle = 0 AS is_true,
        list_cosine_similarity(one.own, other.own) AS cosine
    FROM offsets AS one
    INNER JOIN offsets AS other USING (model, pair_set, shuffle)
    WHERE one.pair_id < other.pair_id
),

-- Cosines are counted to four places, which is much faster than ranking each one.
counts AS (
    SELECT
        model,
        pair_set,
        round(cosine * 10000)::INTEGER AS level,
        count(*) FILTER (is_true) AS true_ones,
        count(*) FILTER (NOT is_true) AS shuffled,
        sum(cosine) FILTER (is_true) AS total
    FROM cosines
    GROUP BY model, pair_set, level
),

-- For each level, how many of the shuffled cosines are lower. Equal ones count half.
ranked AS (
    SELECT
        *,
        sum(shuffled) OVER (PARTITION BY model, pair_set ORDER BY level) - shuffled / 2 AS beaten
    FROM counts
)

SELECT
    model,
    pair_set,
    round(sum(total) / nullif(sum(true_ones), 0), 6) AS concentration,
    sum(true_ones * beaten) / nullif(sum(true_ones) * sum(shuffled), 0) AS pairing_consistency
FROM ranked
GROUP BY model, pair_set;
