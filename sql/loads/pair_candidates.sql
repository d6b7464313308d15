-- One row per word of the part of speech `pos` that occurs in dictionary form, commonest first.
-- Its answer is its commonest form with one of the lists of `auxiliaries` and with the `ending`. A
-- word in `irregulars` takes the answer at the same position in `answers` instead.
WITH bare AS (
    SELECT word, sum(occurrences) AS occurrences, max(word_occurrences) AS word_occurrences
    FROM inflected_forms
    WHERE pos = $pos AND word = dictionary_form AND auxiliaries = []
    GROUP BY word
),

forms AS (
    SELECT dictionary_form, word, sum(occurrences) AS occurrences
    FROM inflected_forms
    WHERE
        pos = $pos
        AND list_contains($auxiliaries, auxiliaries)
        AND regexp_matches(word, $ending)
    GROUP BY dictionary_form, word
    QUALIFY
        row_number() OVER (PARTITION BY dictionary_form ORDER BY sum(occurrences) DESC, word ASC)
        = 1
)

SELECT
    bare.word,
    bare.word_occurrences,
    words.word AS answer,
    words.occurrences AS answer_occurrences
FROM bare
LEFT JOIN forms ON bare.word = forms.dictionary_form
LEFT JOIN words
    ON words.word = coalesce($answers[list_position($irregulars, bare.word)], forms.word)  -- noqa
ORDER BY bare.occurrences DESC, bare.word ASC;
