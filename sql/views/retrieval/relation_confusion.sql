-- One row per model, study of synonyms and source of rivals: how often a rival is nearer to a
-- stimulus than its synonym is. A rival is the stimulus's antonym or its negation. A model that
-- cannot tell them apart scores 0.5. The spelling rules of both studies apply.
-- study: The study whose gold standard gives the synonyms.
-- rival: antonymy or negation.
-- rival_source: The study or pair set that gives the rivals.
-- stimuli: How many stimuli have a synonym and a rival that the model knows.
-- confusion: The share of a stimulus's comparisons that the rival wins, averaged over stimuli. A
--     tie counts as half.
-- @result
CREATE OR REPLACE VIEW relation_confusion AS
WITH gold AS MATERIALIZED (
    SELECT study, paper_relation(relation) AS kind, stimulus_key, target_key
    FROM gold_keys_at(gold_min_recollection(), gold_relevancy_above())
    WHERE paper_relation(relation) IN ('synonymy', 'antonymy')
),

-- Antonyms in every spelling that their own study has for them, and negations. `own_word_key` is
-- the word that the rival counts as in its own study.
written_rivals AS (
    SELECT study AS origin, kind, stimulus_key, target_key, target_word_key AS own_word_key
    FROM in_all_spellings('gold')
    WHERE kind = 'antonymy'
    UNION ALL
    SELECT
        pair_set AS origin, 'negation' AS kind,
        lower(word) AS stimulus_key, lower(answer) AS target_key, lower(answer) AS own_word_key
    FROM word_pairs
    WHERE pair_set IN ('negation', 'adjective_negation')
),

rivals_by_study AS (
    SELECT studies.study, written_rivals.*
    FROM studies
    CROSS JOIN written_rivals
    WHERE studies.study IN (
        SELECT gold.study FROM gold
        WHERE gold.kind = 'synonymy'
    )
),

-- Each rival is a list of keys, because its own study may merge spellings that the study of
-- synonyms keeps apart.
rival_words AS (
    SELECT
        rivals.study, rivals.origin, rivals.kind, rivals.stimulus_key,
        list_sort(list(DISTINCT rivals.target_key)) AS target_keys
    FROM merged('rivals_by_study') AS rivals
    ANTI JOIN self_pairs USING (study, stimulus_key, target_key)
    GROUP BY rivals.study, rivals.origin, rivals.kind, rivals.stimulus_key, rivals.own_word_key
),

related AS MATERIALIZED (
    SELECT study, study AS origin, kind, stimulus_key, [target_key] AS target_keys, target_key
    FROM gold
    WHERE kind = 'synonymy'
    UNION ALL
    SELECT study, origin, kind, stimulus_key, target_keys, unnest(target_keys) AS target_key
    FROM rival_words
),

nearness AS MATERIALIZED (
    SELECT model, study, origin, kind, stimulus_key, target_keys, max(cosine) AS cosine
    FROM word_cosines_for('related')
    GROUP BY model, study, origin, kind, stimulus_key, target_keys
),

-- Each synonym of a stimulus is compared with each rival, unless they are the same word.
by_stimulus AS (
    SELECT
        synonyms.model,
        synonyms.study,
        rivals.kind AS rival,
        rivals.origin AS rival_source,
        avg(
            CASE
                WHEN rivals.cosine > synonyms.cosine THEN 1
                WHEN rivals.cosine = synonyms.cosine THEN 0.5::DOUBLE
                WHEN rivals.cosine < synonyms.cosine THEN 0
            END
        ) AS share
    FROM nearness AS synonyms
    INNER JOIN nearness AS rivals USING (model, study, stimulus_key)
    WHERE
        synonyms.kind = 'synonymy' AND rivals.kind <> 'synonymy'
        AND NOT list_has_any(synonyms.target_keys, rivals.target_keys)
    GROUP BY synonyms.model, synonyms.study, rivals.kind, rivals.origin, synonyms.stimulus_key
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
