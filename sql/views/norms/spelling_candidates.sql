-- One row per stimulus or target that has the same reading as a commoner one. Export it, delete the
-- rows that are different words (雨 and 飴), and load the rest as the study's spellings.
-- variant: The rarer spelling.
-- word: The commonest spelling with that reading.
-- reading: The reading, in katakana.
-- variant_count: How often the variant was written.
-- word_count: How often the commonest spelling was written.
-- shared_stimuli: For how many stimuli both spellings were written. A high number suggests that
--     they are one word.
-- stimuli: How many of the two spellings are stimuli. If both are, the study may have meant them as
--     different words.
-- @order study, shared_stimuli DESC, reading
CREATE OR REPLACE VIEW spelling_candidates AS
WITH loaded AS (
    SELECT study, stimulus_key, target_key, weight::BIGINT AS written
    FROM as_recollected('loaded_weights')
    WHERE weight_kind = 'recollection'
),

pairs AS MATERIALIZED (
    SELECT study, stimulus_key, target_key, 1 AS written FROM counted_responses
    UNION ALL
    SELECT study, stimulus_key, target_key, written FROM loaded
    UNION ALL
    SELECT study, stimulus_key, target_key, 0 AS written FROM relevancy_weights
),

-- `given_for` is the stimulus that a target was written for, and NULL in the row of a stimulus.
mentions AS (
    SELECT study, target_key AS match_key, written, stimulus_key AS given_for FROM pairs
    UNION ALL
    SELECT DISTINCT study, stimulus_key AS match_key, 0 AS written, NULL AS given_for FROM pairs
),

spelled AS (
    SELECT
        words.study,
        words.word,
        words.reading,
        sum(mentions.written)::BIGINT AS written,
        list(DISTINCT mentions.given_for) FILTER (mentions.written > 0) AS given_for,
        bool_or(mentions.given_for IS NULL) AS is_stimulus
    FROM mentions
    INNER JOIN study_words AS words
        ON mentions.study = words.study AND mentions.match_key = words.match_key
    WHERE words.reading IS NOT NULL
    GROUP BY words.study, words.word, words.reading
),

-- Each spelling beside the commonest spelling with the same reading.
variants AS (
    SELECT
        *,
        first(word) OVER alike AS commonest_word,
        first(written) OVER alike AS commonest_written,
        first(given_for) OVER alike AS commonest_given_for,
        first(is_stimulus) OVER alike AS commonest_is_stimulus
    FROM spelled
    WINDOW alike AS (PARTITION BY study, reading ORDER BY written DESC, is_stimulus DESC, word DESC)
    QUALIFY row_number() OVER alike > 1
)

SELECT
    study,
    word AS variant,
    commonest_word AS word,
    reading,
    written AS variant_count,
    commonest_written AS word_count,
    coalesce(len(list_intersect(given_for, commonest_given_for)), 0) AS shared_stimuli,
    is_stimulus::INTEGER + commonest_is_stimulus::INTEGER AS stimuli
FROM variants;
