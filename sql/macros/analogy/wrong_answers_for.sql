-- The rows of `wrong_answers` for chosen pairs. Takes the name of a table with the columns pair_id,
-- word and answer.
-- Two words are spellings of each other if they differ only in case. Japanese words also are if
-- they have the same lemma, auxiliaries and last character.
CREATE OR REPLACE MACRO wrong_answers_for(failing_pairs) AS TABLE
WITH winners AS MATERIALIZED (
    SELECT
        ranks.model,
        ranks.method,
        failing.pair_id,
        failing.word,
        failing.answer,
        ranks.candidates[1] AS wrong_answer,
        count(*) AS wins
    FROM analogy_ranks AS ranks
    INNER JOIN query_table(failing_pairs) AS failing ON ranks.asked_pair_id = failing.pair_id
    WHERE ranks.rank IS DISTINCT FROM 1 AND len(ranks.candidates) > 0
    GROUP BY ALL
),

-- A word's form is its lemma, ending and auxiliaries, by its commonest analysis. A word without a
-- lemma has none.
forms AS MATERIALIZED (
    SELECT
        words.word,
        first(
            list_concat(
                [
                    analyses.lemma,
                    CASE WHEN corpus_language() = 'ja' THEN words.word[-1] ELSE words.word END
                ],
                analyses.auxiliaries
            )
            ORDER BY analyses.occurrences DESC, analyses.analysis ASC
        ) AS form
    FROM words
    INNER JOIN word_analyses AS analyses ON words.word_id = analyses.word_id
    WHERE
        analyses.lemma <> ''
        AND words.word IN (
            SELECT unnest([winners.word, winners.answer, winners.wrong_answer]) FROM winners
        )
    GROUP BY words.word
)

SELECT
    winners.model,
    winners.method,
    winners.pair_id,
    winners.wrong_answer,
    winners.wins,
    lower(winners.wrong_answer) = lower(winners.answer)
    OR coalesce(of_wrong.form = of_answer.form, FALSE) AS is_variant,
    CASE
        WHEN is_variant THEN 'spelling of the answer'
        WHEN lower(winners.wrong_answer) = lower(winners.word) OR of_wrong.form = of_word.form
            THEN 'spelling of the word'
        WHEN of_wrong.form[1] IN (of_word.form[1], of_answer.form[1]) THEN 'another form'
        WHEN of_wrong.form IS NOT NULL AND of_word.form IS NOT NULL THEN 'another word'
    END AS miss
FROM winners
LEFT JOIN forms AS of_wrong ON winners.wrong_answer = of_wrong.word
LEFT JOIN forms AS of_word ON winners.word = of_word.word
LEFT JOIN forms AS of_answer ON winners.answer = of_answer.word;
