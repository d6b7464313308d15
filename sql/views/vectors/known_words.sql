-- One row per word of the corpus, the pair sets or the studies. A target that is dropped or split
-- is left out, unless it is also a stimulus.
-- is_asked: Whether a pair set or a study has it.
CREATE OR REPLACE VIEW known_words AS
WITH edited_targets AS (
    SELECT study, target_key AS word_key FROM target_edits
),

left_out AS (
    SELECT study, match_key FROM with_each_spelling('edited_targets')
    EXCEPT
    SELECT study, stimulus_key AS match_key FROM study_stimuli
),

mentions AS (
    SELECT word, occurrences, FALSE AS is_asked FROM words
    UNION ALL
    SELECT word, NULL AS occurrences, TRUE AS is_asked FROM word_pairs
    UNION ALL
    SELECT answer AS word, NULL AS occurrences, TRUE AS is_asked FROM accepted_answers
    UNION ALL
    SELECT written_words.word, NULL AS occurrences, TRUE AS is_asked FROM written_words
    ANTI JOIN left_out USING (study, match_key)
)

SELECT word, max(occurrences) AS occurrences, bool_or(is_asked) AS is_asked
FROM mentions
GROUP BY word;
