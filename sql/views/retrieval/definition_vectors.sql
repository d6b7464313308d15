-- One row per dictionary, word and content word of its definitions: the word's TF-IDF vector.
-- position: The defined word's place in `lexicon_words`.
-- term: A content word, in dictionary form.
-- weight: Its count in the word's definitions, times ln(words / words whose definitions have it).
CREATE OR REPLACE VIEW definition_vectors AS
WITH term_uses AS (
    SELECT lexicon, position, unnest(terms) AS term FROM definitions
),

counted AS (
    SELECT lexicon, position, term, count(*) AS uses
    FROM term_uses
    GROUP BY lexicon, position, term
),

sizes AS (
    SELECT lexicon, count(*) AS words FROM lexicon_words
    GROUP BY lexicon
)

SELECT
    counted.lexicon,
    counted.position,
    counted.term,
    counted.uses * ln(sizes.words / count(*) OVER (PARTITION BY counted.lexicon, counted.term))
        AS weight
FROM counted
INNER JOIN sizes ON counted.lexicon = sizes.lexicon;
