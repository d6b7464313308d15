-- One row per model, study of synonyms and source of rivals: how often a stimulus's antonym, or its
-- negation, is nearer to it than its synonym. A model that cannot tell them apart has 0.5.
-- study: The study whose gold standard gives the synonyms.
-- rival: antonymy or negation.
-- rival_source: The study or pair set that gives the rivals.
-- stimuli: How many stimuli have a synonym and a rival that the model knows.
-- confusion: The share of a stimulus's comparisons that the rival wins, averaged over stimuli.
-- @result
CREATE OR REPLACE VIEW relation_confusion AS
WITH related AS MATERIALIZED (
    SELECT study AS origin, paper_relation(relation) AS kind, stimulus_key, target_key
    FROM gold_keys_at(2, 0.5)
    WHERE paper_relation(relation) IN ('synonymy', 'antonymy')
    UNION ALL
    SELECT
        pair_set AS origin, 'negation' AS kind,
        lower(word) AS stimulus_key, lower(answer) AS target_key
    FROM word_pairs
    WHERE pair_set IN ('negation', 'adjective_negation')
),

nearness AS MATERIALIZED (
    SELECT model, origin, kind, stimulus_key, target_key, cosine FROM cosines_for('related')
),

by_stimulus AS (
    SELECT
        synonyms.model,
        synonyms.origin AS study,
        rivals.kind AS rival,
        rivals.origin AS rival_source,
        avg((sign(rivals.cosine - synonyms.cosine) + 1) / 2) AS share
    FROM nearness AS synonyms
    INNER JOIN nearness AS rivals
        ON synonyms.model = rivals.model AND synonyms.stimulus_key = rivals.stimulus_key
    WHERE
        synonyms.kind = 'synonymy' AND rivals.kind <> 'synonymy'
        AND synonyms.target_key <> rivals.target_key
    GROUP BY synonyms.model, synonyms.origin, rivals.kind, rivals.origin, synonyms.stimulus_key
),

means AS (
    SELECT
        model, study, rival, rival_source,
        count(*) AS stimuli,
        defined(avg(share)) AS confusion,
        var_samp(share) / count(*) AS variance
    FROM by_stimulus
    GROUP BY model, study, rival, rival_source
)

SELECT
    model,
    study,
    rival,
    rival_source,
    stimuli,
    confusion,
    defined(share_interval(confusion, variance, stimuli)['low']) AS confusion_low,
    defined(share_interval(confusion, variance, stimuli)['high']) AS confusion_high
FROM means;
