-- As a is to b, c is to what? By 3cosadd: analogy('word2vec', 'する', 'しない', '行く', most := 10).
CREATE OR REPLACE MACRO analogy(of_model, a, b, c, most := 10) AS TABLE
WITH terms AS (
    SELECT
        generate_subscripts(vectors.vector, 1) AS dimension,
        unnest(vectors.vector) * given.sign
        / sqrt(list_dot_product(vectors.vector, vectors.vector)) AS amount
    FROM (SELECT unnest([a, b, c]) AS word, unnest([-1, 1, 1]) AS sign) AS given
    INNER JOIN vectors ON given.word = vectors.word
    WHERE vectors.model = of_model AND vectors.word IN (a, b, c)
),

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
