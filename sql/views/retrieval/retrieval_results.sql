-- One row per study, retriever, stimulus and word retrieved. It does not depend on the gold
-- standard.
-- rank: The word's place, from 1 to 1,000.
-- target: The word as the retriever writes it. For a word with several spellings, the study's main
--     spelling.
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
    FROM word_rankings AS rankings
    INNER JOIN study_words AS stimuli
        ON rankings.study = stimuli.study AND rankings.stimulus_key = stimuli.match_key
),

group_words AS (
    SELECT grouped.study, grouped.match_key, words.word
    FROM spelling_groups AS grouped
    INNER JOIN study_words AS words
        ON grouped.study = words.study AND grouped.word_key = words.match_key
)

SELECT
    retrieved.study,
    retrieved.retriever,
    retrieved.stimulus,
    retrieved.rank,
    coalesce(group_words.word, targets.word) AS target,
    retrieved.score
FROM retrieved
INNER JOIN retriever_words AS targets
    ON retrieved.retriever = targets.retriever AND retrieved.position = targets.position
LEFT JOIN group_words
    ON retrieved.study = group_words.study AND targets.match_key = group_words.match_key;
