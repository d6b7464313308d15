-- One row per study, retriever, stimulus and word retrieved, whatever the gold thresholds.
-- rank: The word's place, from 1 to 1,000.
-- target: The word, as the retriever writes it.
-- score: Its cosine to the stimulus; NULL for a thesaurus, whose order is random.
CREATE OR REPLACE VIEW retrieval_results AS
WITH retrieved AS (
    SELECT
        rankings.study,
        rankings.retriever,
        stimuli.word AS stimulus,
        generate_subscripts(rankings.positions, 1) AS rank,
        unnest(rankings.positions) AS position,
        unnest(rankings.scores) AS score
    FROM rankings
    INNER JOIN study_words AS stimuli
        ON rankings.study = stimuli.study AND rankings.stimulus_key = stimuli.match_key
)

SELECT
    retrieved.study,
    retrieved.retriever,
    retrieved.stimulus,
    retrieved.rank,
    targets.word AS target,
    retrieved.score
FROM retrieved
INNER JOIN retriever_words AS targets
    ON retrieved.retriever = targets.retriever AND retrieved.position = targets.position;
