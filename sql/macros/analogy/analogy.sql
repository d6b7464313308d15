-- The best answers to "a is to b as c is to what?", by 3cosadd.
-- Example: analogy('word2vec', 'する', 'しない', '行く', most := 10).
CREATE OR REPLACE MACRO analogy(of_model, a, b, c, most := 10) AS TABLE
WITH given AS (
    SELECT a AS word, -1 AS sign
    UNION ALL
    SELECT b AS word, 1 AS sign
    UNION ALL
    SELECT c AS word, 1 AS sign
),

-- One row per word and dimension, with the vectors scaled to length 1.
terms AS (
    SELECT
        generate_subscripts(vectors.vector, 1) AS dimension,
        unnest(vectors.vector) * given.sign / euclidean_length(vectors.vector) AS amount
    FROM given
    INNER JOIN vectors ON given.word = vectors.word
    WHERE vectors.model = of_model AND vectors.word IN (a, b, c)
),

-- The vector b - a + c. There are no rows if the model lacks one of the three words.
sums AS (
    SELECT dimension, sum(amount)::FLOAT AS amount
    FROM terms
    GROUP BY dimension
    HAVING count(*) = 3
),

goal AS (
    SELECT list(amount ORDER BY dimension) AS vector FROM sums
    HAVING count(*) > 0
)

SELECT vectors.word, list_cosine_similarity(vectors.vector, goal.vector) AS similarity
FROM vectors
CROSS JOIN goal
WHERE vectors.model = of_model AND vectors.word NOT IN (a, b, c)
ORDER BY similarity DESC, vectors.position ASC
LIMIT most;
