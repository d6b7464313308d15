-- One row per sentence in which some of the words `word_ids` are read. Each word takes its first
-- `sentences` sentences in one shuffle of the corpus, so a sentence can serve several words.
-- Sentences of `shortest` to `longest` words come first, and those that only start with it last.
WITH shuffled AS (
    SELECT
        sentence_id,
        list_distinct(word_ids) AS distinct_ids,
        -- Unlike hash(), MD5 is the same in every release of DuckDB.
        ('0x' || left(md5(concat($seed, ':', sentence_id)), 15))::BIGINT AS place,
        len(word_ids) NOT BETWEEN $shortest AND $longest AS has_odd_length,
        CASE WHEN NOT list_contains(word_ids[2:], word_ids[1]) THEN word_ids[1] END AS opening_id
    FROM sentences
),

occurrences AS (
    SELECT sentence_id, place, has_odd_length, opening_id, unnest(distinct_ids) AS word_id
    FROM shuffled
),

-- A place has 60 bits, so the two preferences fit above it in one number.
ordered AS (
    SELECT
        word_id,
        sentence_id,
        ((word_id IS NOT DISTINCT FROM opening_id)::BIGINT << 61)
        + (has_odd_length::BIGINT << 60) + place AS turn
    FROM occurrences
    WHERE word_id IN (SELECT unnest($word_ids::INTEGER[]))
),

chosen AS (
    SELECT word_id, unnest(min_by(sentence_id, turn, $sentences)) AS sentence_id
    FROM ordered
    GROUP BY word_id
),

by_sentence AS (
    SELECT sentence_id, list(word_id ORDER BY word_id) AS read_ids
    FROM chosen
    GROUP BY sentence_id
)

SELECT sentence_id, sentences.word_ids, sentences.text, sentences.widths, by_sentence.read_ids
FROM by_sentence
INNER JOIN sentences USING (sentence_id)
ORDER BY sentence_id;
