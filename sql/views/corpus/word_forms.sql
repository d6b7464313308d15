-- One row per word and analysis of it: which dictionary form, with which auxiliaries.
-- dictionary_form: The base form as people write it: 感じる for 感じない, whose `base` is 感ずる.
-- auxiliaries: Lemmas of the auxiliaries joined on, in order.
-- occurrences: How often the word occurs with this analysis.
-- word_occurrences: How often the word occurs at all.
-- is_commonest: True for the word's most frequent analysis.
CREATE OR REPLACE VIEW word_forms AS
SELECT
    words.word,
    analyses.pos,
    coalesce(japanese.dictionary_form, analyses.base) AS dictionary_form,
    analyses.lemma,
    analyses.auxiliaries,
    analyses.occurrences,
    words.occurrences AS word_occurrences,
    row_number() OVER (
        PARTITION BY words.word_id ORDER BY analyses.occurrences DESC, analyses.analysis ASC
    ) = 1 AS is_commonest
FROM words
INNER JOIN word_analyses AS analyses ON words.word_id = analyses.word_id
LEFT JOIN japanese_dictionary_forms() AS japanese
    ON analyses.word_id = japanese.word_id AND analyses.analysis = japanese.analysis;
