-- One row per pair and model that has both of its words, with their cosine. Takes the name of a
-- table with the columns stimulus_key and target_key.
CREATE OR REPLACE MACRO cosines_for(keyed_pairs) AS TABLE
-- If several words of a model have the same match key, the earliest is used.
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
