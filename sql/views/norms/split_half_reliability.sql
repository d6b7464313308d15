-- One row per study, relation and kind of weight with raw answers: how well two halves of the
-- subjects agree. The subjects of each stimulus or pair are assigned to the halves alternately.
-- pearson: The correlation of the two halves' shares, over pairs.
-- reliability: The reliability for all subjects, from `pearson` by the Spearman-Brown formula.
-- @result
CREATE OR REPLACE VIEW split_half_reliability AS
WITH named_judgments AS (
    SELECT step_id, subject, relation, stimulus_key, target_key, avg(is_related::INTEGER) AS mean
    FROM judgments
    WHERE is_person(subject) AND is_related IS NOT NULL
    GROUP BY step_id, subject, relation, stimulus_key, target_key
),

-- A code made from a name differs from warehouse to warehouse, so it cannot order the subjects.
-- They are ordered by a hash of their answers instead. The hash uses the answers as written, so it
-- does not depend on which spelling of a word is the main one.
named AS (
    SELECT
        step_id,
        subject,
        bit_xor(DISTINCT md5_number(concat_ws(' ', relation, stimulus_key, target_key)))
            AS answers_hash
    FROM responses
    WHERE is_person(subject)
    GROUP BY step_id, subject
    UNION ALL
    SELECT
        step_id,
        subject,
        bit_xor(md5_number(concat_ws(' ', relation, stimulus_key, target_key, mean)))
            AS answers_hash
    FROM named_judgments
    GROUP BY step_id, subject
),

-- `turn` numbers the subjects of a stimulus from 1. Ordering by length puts S2 before S10.
written AS MATERIALIZED (
    SELECT
        own.study,
        own.relation,
        own.stimulus_key,
        own.target_key,
        dense_rank() OVER (
            PARTITION BY own.study, own.relation, own.stimulus_key
            ORDER BY step_id, named.answers_hash, length(subject), subject
        ) AS turn
    FROM counted_responses AS own
    LEFT JOIN named USING (step_id, subject)
),

judged AS (
    SELECT
        own.study,
        own.relation,
        own.stimulus_key,
        own.target_key,
        own.acceptance,
        row_number() OVER (
            PARTITION BY own.study, own.relation, own.stimulus_key, own.target_key
            ORDER BY step_id, named.answers_hash, length(subject), subject
        ) AS turn
    FROM counted_judgments AS own
    LEFT JOIN named USING (step_id, subject)
),

-- For each pair, the share of the odd-numbered and of the even-numbered subjects who wrote or
-- accepted it. A subject who left a blank counts among those asked.
halves AS (
    SELECT
        study,
        relation,
        'recollection' AS weight_kind,
        max(max(turn)) OVER (PARTITION BY study, relation, stimulus_key) AS asked,
        count(*) FILTER (turn % 2 = 1) / ((asked + 1) // 2) AS odd,
        count(*) FILTER (turn % 2 = 0) / nullif(asked // 2, 0) AS even
    FROM written
    GROUP BY study, relation, stimulus_key, target_key
    QUALIFY target_key IS NOT NULL
    UNION ALL
    SELECT
        study,
        relation,
        'relevancy' AS weight_kind,
        count(*) AS asked,
        avg(acceptance) FILTER (turn % 2 = 1) AS odd,
        avg(acceptance) FILTER (turn % 2 = 0) AS even
    FROM judged
    GROUP BY study, relation, stimulus_key, target_key
)

SELECT
    study,
    relation,
    weight_kind,
    count(*) AS pairs,
    defined(corr(odd, even)) AS pearson,
    defined(2 * pearson / (1 + pearson)) AS reliability
FROM halves
WHERE asked > 1
GROUP BY study, relation, weight_kind;
