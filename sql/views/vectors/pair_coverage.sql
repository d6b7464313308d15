-- One row per model and pair set: how many pairs the model has vectors for.
-- pairs: How many pairs the set has.
-- covered: For how many the model has both words.
-- @result
CREATE OR REPLACE VIEW pair_coverage AS
WITH counted AS (
    SELECT
        models.model,
        models.trainer,
        models.seed,
        pairs.pair_set,
        count(*) AS pairs,
        count(*) FILTER (of_word.word IS NOT NULL AND of_answer.word IS NOT NULL) AS covered
    FROM models
    CROSS JOIN word_pairs AS pairs
    LEFT JOIN vectors AS of_word ON models.model = of_word.model AND pairs.word = of_word.word
    LEFT JOIN vectors AS of_answer
        ON models.model = of_answer.model AND pairs.answer = of_answer.word
    GROUP BY models.model, models.trainer, models.seed, pairs.pair_set
),

explained AS (
    SELECT
        *,
        format('{} has both words of {} of the {} {} pairs.', model, covered, pairs, pair_set)
            AS summary,
        CASE
            WHEN is_trained_on_corpus(seed) THEN ' The others are too rare in this corpus.'
            WHEN trainer = 'fasttext'
                THEN
                    ' If the pairs came later, load it again with --replace: it supplies'
                    || ' the words that share a character n-gram with its own.'
            WHEN trainer = 'sentence-transformers'
                THEN ' Load it again with --replace, and it will supply the others.'
            WHEN trainer = 'in-context'
                THEN
                    ' It can read only words that the corpus has. If the pairs came later, load it'
                    || ' again with --replace.'
            WHEN pair_set LIKE '%negation' AND corpus_language() = 'ja'
                THEN
                    ' Most published Japanese vectors hold no joined word such as 行かない;'
                    || ' a fastText .bin or a sentence model can supply them.'
            ELSE ''
        END AS advice
    FROM counted
)

SELECT
    model,
    pair_set,
    pairs,
    covered,
    -- A question needs two pairs, so 70% of the pairs give about half of the questions.
    CASE WHEN covered < 0.7 * pairs THEN summary || advice END AS caveat
FROM explained;
