-- The words nearest to a word by cosine: neighbours('word2vec', '猫', most := 10).
CREATE OR REPLACE MACRO neighbours(of_model, sought, most := 10) AS TABLE
SELECT others.word, list_cosine_similarity(others.vector, own.vector) AS similarity
FROM vectors AS others
CROSS JOIN vectors AS own
WHERE
    others.model = of_model AND own.model = of_model AND own.word = sought AND others.word <> sought
ORDER BY similarity DESC, others.position ASC
LIMIT most;
