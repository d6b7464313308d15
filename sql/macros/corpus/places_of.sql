-- One row per occurrence of any word in the list `sought`, with its sentence as word ids.
CREATE OR REPLACE MACRO places_of(sought) AS TABLE
WITH sought_words AS (
    SELECT words.word, words.word_id FROM words
    WHERE list_contains(sought, words.word)
),

matching_sentences AS (
    SELECT
        sentences.document_id,
        sentences.sentence_id,
        sentences.word_ids,
        sought_words.word,
        sought_words.word_id
    FROM sentences
    CROSS JOIN sought_words
    WHERE list_contains(sentences.word_ids, sought_words.word_id)
)

SELECT
    word,
    document_id,
    sentence_id,
    word_ids,
    unnest(
        list_filter(range(1, len(word_ids) + 1), lambda place: word_ids[place] = word_id)
    ) AS position
FROM matching_sentences;
