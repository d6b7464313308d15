-- One row per target that reads like a commoner one. Export it, delete the rows that are different
-- words (雨 and 飴), and give the rest to `load spellings`.
-- variant: The rarer spelling.
-- word: The commonest spelling with that reading.
-- reading: The reading, in katakana.
-- variant_count: How often the variant was written.
-- word_count: How often the word was.
-- shared_stimuli: For how many stimuli both were written: the more, the likelier they are one word.
-- @order study, shared_stimuli DESC, reading
CREATE OR REPLACE VIEW spelling_candidates AS
WITH spelled AS (
    SELECT
        words.study,
        words.word,
        words.reading,
        count(*) AS written,
        list(DISTINCT counted.stimulus_key) AS stimuli
    FROM counted_responses AS counted
    INNER JOIN study_words AS words
        ON counted.study = words.study AND counted.target_key = words.match_key
    WHERE words.reading IS NOT NULL
    GROUP BY words.study, words.word, words.reading
)

SELECT
    spelled.study,
    spelled.word AS variant,
    first(spelled.word) OVER alike AS word,
    spelled.reading,
    spelled.written AS variant_count,
    first(spelled.written) OVER alike AS word_count,
    len(list_intersect(spelled.stimuli, first(spelled.stimuli) OVER alike)) AS shared_stimuli
FROM spelled
WINDOW alike AS (PARTITION BY study, reading ORDER BY written DESC, spelled.word DESC)
QUALIFY row_number() OVER alike > 1;
