-- The words that occur near a word, with how often they do, their PMI in bits, Dunning's
-- log-likelihood and logDice. A token that lies in two windows counts once.
-- Example: collocations('得ない', words_before := 2, words_after := 2).
CREATE OR REPLACE MACRO collocations(sought, words_before := 2, words_after := 2) AS TABLE
WITH reached AS (
    SELECT
        sentence_id,
        position,
        word_ids,
        unnest(
            range(
                greatest(position - words_before, 1),
                least(position + words_after, len(word_ids)) + 1
            )
        ) AS place
    FROM places_of([sought])
),

windows AS (
    SELECT DISTINCT sentence_id, place, word_ids[place] AS word_id
    FROM reached
    WHERE place <> position
),

counted AS (
    SELECT
        words.word AS collocate,
        count(*) AS together,
        words.occurrences,
        sum(count(*)) OVER ()::DOUBLE AS in_windows,
        (SELECT sum(all_words.occurrences)::DOUBLE FROM words AS all_words) AS corpus_size,
        (
            SELECT own.occurrences FROM words AS own
            WHERE own.word = sought
        ) AS own_occurrences
    FROM windows
    INNER JOIN words ON windows.word_id = words.word_id
    GROUP BY words.word, words.occurrences
)

SELECT
    collocate,
    together,
    occurrences,
    log2(together * corpus_size / (in_windows * occurrences)) AS pmi,
    2 * (
        -- The four cells of the 2 x 2 table: in a window or not, and this collocate or not.
        x_log_x(together) + x_log_x(in_windows - together) + x_log_x(occurrences - together)
        + x_log_x(corpus_size - in_windows - occurrences + together)
        -- Its row totals, its column totals and its grand total.
        - x_log_x(in_windows) - x_log_x(corpus_size - in_windows)
        - x_log_x(occurrences) - x_log_x(corpus_size - occurrences)
        + x_log_x(corpus_size)
    ) AS log_likelihood,
    14 + log2(2 * together / (own_occurrences + occurrences)) AS log_dice
FROM counted
ORDER BY log_dice DESC, collocate ASC;
