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
        first(wrong_answer ORDER BY wins DESC, wrong_answer ASC) FILTER (is_variant) AS variant,
        sum(wins) FILTER (is_variant) AS variant_wins,
        first(wrong_answer ORDER BY wins DESC, wrong_answer ASC)
        FILTER (miss = 'spelling of the word') AS word_variant,
        sum(wins) FILTER (miss = 'spelling of the word') AS word_variant_wins,
        sum(wins) FILTER (miss = 'another form') AS other_form_wins,
        sum(wins) FILTER (miss IS NULL) AS unanalysed_wins
    FROM wrong_answers_for(diagnosed_pairs)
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
        sampled.share_of_ceiling_low,
        sampled.share_of_ceiling_high,
        crowding.variant,
        coalesce(crowding.variant_wins, 0)::BIGINT AS variant_wins,
        crowding.word_variant,
        coalesce(crowding.word_variant_wins, 0)::BIGINT AS word_variant_wins,
        coalesce(crowding.other_form_wins, 0)::BIGINT AS other_form_wins,
        coalesce(crowding.unanalysed_wins, 0) AS unanalysed_wins,
        -- The corpus says nothing about how often a model trained elsewhere saw a word.
        is_trained_on_corpus(models.seed) AS is_from_corpus,
        competing.candidates,
        competing.is_restricted,
        sums.pair_id
    FROM score_sums AS sums
    INNER JOIN query_table(diagnosed_pairs) AS diagnosed ON sums.pair_id = diagnosed.pair_id
    INNER JOIN models ON sums.model = models.model
    INNER JOIN run_candidates AS competing
        ON
            sums.model = competing.model
            AND sums.method = competing.method
            AND sums.pair_set = competing.pair_set
    LEFT JOIN pair_frequencies AS frequencies ON sums.pair_id = frequencies.pair_id
    LEFT JOIN sampled_intersections(diagnosed_pairs) AS sampled
        ON sums.word = sampled.word AND sums.answer = sampled.answer
    LEFT JOIN crowding
        ON
            sums.model = crowding.model
            AND sums.method = crowding.method
            AND sums.pair_id = crowding.pair_id
    WHERE sums.questions > 0
),

flagged AS (
    SELECT
        *,
        outcome_of(score_sum, answered) AS outcome,
        is_crowded_out(variant_wins, unanalysed_wins, answered) AS has_answer_variant,
        is_crowded_out(word_variant_wins, unanalysed_wins, answered) AS has_word_variant,
        CASE WHEN is_from_corpus THEN least(word_occurrences, answer_occurrences) < rare_below END
            AS is_rare,
        CASE
            WHEN sample_size < rare_below THEN NULL
            WHEN share_of_ceiling >= ceiling_below THEN FALSE
            WHEN share_of_ceiling_high < 1 THEN TRUE
        END AS has_other_contexts
    FROM evidence
)

SELECT
    model,
    method,
    pair_set,
    word,
    answer,
    CASE
        WHEN outcome <> 'fails' THEN outcome
        WHEN has_answer_variant THEN 'crowded out by a variant'
        WHEN has_word_variant THEN 'crowded out by a spelling of the word'
        WHEN is_rare THEN 'too rare'
        WHEN has_other_contexts THEN 'used in other contexts'
        WHEN NOT (has_answer_variant OR has_word_variant OR is_rare OR has_other_contexts)
            THEN 'none of these'
        ELSE 'not tested'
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
    pair_id,
    outcome,
    has_answer_variant,
    has_word_variant,
    is_rare,
    has_other_contexts,
    share_of_ceiling_low,
    share_of_ceiling_high,
    word_variant,
    word_variant_wins,
    other_form_wins,
    candidates,
    is_restricted
FROM flagged;
