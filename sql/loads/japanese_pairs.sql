-- One row per dictionary form of the part of speech `pos`, with the one that occurs bare most often
-- first. `forms` are its words with one of the lists of `auxiliaries`, commonest first. For each,
-- `rival` is the other dictionary form that MeCab most often gives it.
WITH bare AS (
    SELECT
        word,
        sum(occurrences) AS uses,
        first(lemma ORDER BY occurrences DESC, lemma ASC) AS lemma
    FROM inflected_forms
    WHERE pos = $pos AND word = dictionary_form AND auxiliaries = []
    GROUP BY word
),

inflected AS (
    SELECT dictionary_form, word, sum(occurrences)::BIGINT AS uses
    FROM inflected_forms
    WHERE pos = $pos AND list_contains($auxiliaries, auxiliaries)
    GROUP BY dictionary_form, word
),

with_rivals AS (
    SELECT
        own.dictionary_form,
        own.word,
        own.uses,
        first(other.dictionary_form ORDER BY other.occurrences DESC, other.dictionary_form ASC)
            AS rival
    FROM inflected AS own
    LEFT JOIN inflected_forms AS other
        ON own.word = other.word AND own.dictionary_form <> other.dictionary_form
    GROUP BY own.dictionary_form, own.word, own.uses
),

listed AS (
    SELECT
        dictionary_form AS word,
        list(struct_pack(word, uses, rival) ORDER BY uses DESC, word ASC) AS forms
    FROM with_rivals
    GROUP BY dictionary_form
)

SELECT word, coalesce(bare.uses, 0) AS bare_uses, bare.lemma, coalesce(listed.forms, []) AS forms
FROM bare
FULL JOIN listed USING (word)
ORDER BY bare_uses DESC, word ASC;
