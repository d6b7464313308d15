-- A named table of pairs (stimulus_key, target_key, ...), once for every model that has both words,
-- with the model and their cosine.
CREATE OR REPLACE MACRO cosines_for(keyed_pairs) AS TABLE
WITH earliest AS (
    SELECT model, min(position) AS position
    FROM vectors
    WHERE match_key IN (
        SELECT unnest([keyed.stimulus_key, keyed.target_key]) FROM query_table(keyed_pairs) AS keyed
    )
    GROUP BY model, match_key
),

needed AS MATERIALIZED (
    SELECT vectors.model, vectors.match_key, vectors.vector
    FROM vectors
    INNER JOIN earliest ON vectors.model = earliest.model AND vectors.position = earliest.position
)

SELECT stimuli.model, keyed.*, list_cosine_similarity(stimuli.vector, targets.vector) AS cosine
FROM query_table(keyed_pairs) AS keyed
INNER JOIN needed AS stimuli ON keyed.stimulus_key = stimuli.match_key
INNER JOIN needed AS targets
    ON keyed.target_key = targets.match_key AND stimuli.model = targets.model;
