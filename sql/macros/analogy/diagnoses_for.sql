-- The rows of `diagnoses` for chosen pairs, or at other thresholds. Takes the name of a table with
-- the columns pair_id, word and answer.
-- Example: diagnoses_for('word_pairs', rare_below := 50, ceiling_below := 0.4).
CREATE OR REPLACE MACRO diagnoses_for(
    diagnosed_pairs, rare_below := rare_word_limit(), ceiling_below := 0.5
) AS TABLE
WITH crowding AS (
    SELECT
        model,
        method,
        pair_id,
        first(wrong_answer ORDER BY wins DESC, wrong_answer ASC) AS variant,
        sum(wins)::BIGINT AS variant_wins
    FROM wrong_answers_for(diagnosed_pairs)
    WHERE is_variant
    GROUP BY model, method, pair_id
),

evidence AS (
    SELECT
        sums.model,
        sums.method,
        sums.pair_set,
        sums.word,
        sums.answer,
        sums.answered,
        score_if_answered(sums.as_question, sums.answered) AS score_sum,
        frequencies.word_occurrences,
        frequencies.answer_occurrences,
        sampled.sample_size,
        sampled.matched_intersection,
        sampled.ceiling,
        sampled.share_of_ceiling,
        crowding.variant,
        coalesce(crowding.variant_wins, 0) AS variant_wins,
        -- The corpus says nothing about how often a model trained elsewhere saw a word.
        is_trained_on_corpus(models.seed) AS is_from_corpus,
        sums.pair_id
    FROM score_sums AS sums
    INNER JOIN query_table(diagnosed_pairs) AS diagnosed ON sums.pair_id = diagnosed.pair_id
    INNER JOIN models ON sums.model = models.model
    LEFT JOIN pair_frequencies AS frequencies ON sums.pair_id = frequencies.pair_id
    LEFT JOIN sampled_intersections(diagnosed_pairs) AS sampled
        ON sums.word = sampled.word AND sums.answer = sampled.answer
    LEFT JOIN crowding
        ON
            sums.model = crowding.model
            AND sums.method = crowding.method
            AND sums.pair_id = crowding.pair_id
    WHERE sums.questions > 0
)

SELECT
    model,
    method,
    pair_set,
    word,
    answer,
    CASE
        WHEN answered = 0 THEN 'unknown to the model'
        WHEN score_sum >= answered / 2 THEN 'succeeds'
        WHEN variant_wins >= answered / 3 THEN 'crowded out by a variant'
        WHEN is_from_corpus AND least(word_occurrences, answer_occurrences) < rare_below
            THEN 'too rare'
        WHEN sample_size >= rare_below AND share_of_ceiling < ceiling_below
            THEN 'used in other contexts'
        ELSE 'none of these'
    END AS diagnosis,
    score_sum,
    answered,
    word_occurrences,
    answer_occurrences,
    sample_size,
    matched_intersection,
    ceiling,
    share_of_ceiling,
    variant,
    variant_wins,
    pair_id
FROM evidence;
