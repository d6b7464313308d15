-- One row per analysis of an inflected Japanese verb, with its base form as people write it. UniDic
-- derives 感じない from 感ずる, but here it belongs to 感じる. Likewise 愛さない belongs to 愛する, if
-- that is commoner than 愛す.
CREATE OR REPLACE MACRO japanese_dictionary_forms() AS TABLE
-- Verbs such as 愛する that are commoner than their short form, 愛す. `[:-2]` removes the last
-- character, and `[:-3]` the last two.
WITH suru_verbs AS (
    SELECT words.word[:-2] AS short_form
    FROM words
    INNER JOIN word_analyses AS analyses ON words.word_id = analyses.word_id
    LEFT JOIN words AS rivals ON words.word[:-2] = rivals.word
    WHERE analyses.pos = '動詞' AND words.word = analyses.base AND words.word LIKE '%_する'
    GROUP BY words.word, rivals.occurrences
    HAVING sum(analyses.occurrences) > coalesce(rivals.occurrences, 0)
)

SELECT
    analyses.word_id,
    analyses.analysis,
    CASE
        WHEN analyses.base LIKE '%ずる' AND starts_with(words.word, analyses.base[:-3] || 'じ')
            THEN analyses.base[:-3] || 'じる'
        WHEN suru_verbs.short_form IS NOT NULL THEN analyses.base || 'る'
        ELSE analyses.base
    END AS dictionary_form
FROM words
INNER JOIN word_analyses AS analyses ON words.word_id = analyses.word_id
LEFT JOIN suru_verbs ON analyses.base = suru_verbs.short_form
WHERE analyses.pos = '動詞' AND words.word <> analyses.base;
