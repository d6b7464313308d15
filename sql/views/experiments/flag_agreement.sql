-- One row per experiment and flag of `diagnoses`: how often the experiment bears the flag out. A
-- pair is helped if its seeds support an effect in `pair_effects`.
-- `has_other_contexts` predicts that shared contexts help. The two flags for variants name another
-- cause, so they predict nothing of the kind. No rare pair can be cut up, so `is_rare` is judged
-- on the samples of the frequency experiment: a sample is flagged if it is that rare, and helped if
-- the rest of its word scores higher.
-- An experiment ranks all words of the model. If the model itself was asked among fewer, the flags
-- for variants are left out, since they depend on which words competed.
-- flagged_helped: How many of the flagged are helped.
-- flagged_effect: Their mean effect, in mean points.
-- unflagged_helped: How many of the unflagged are helped.
-- unflagged_effect: Their mean effect, in mean points.
-- agreement: The share that are flagged and helped, or neither. NULL for the flags for variants.
-- @result
CREATE OR REPLACE VIEW flag_agreement AS
WITH effects AS MATERIALIZED (
    SELECT * FROM pair_effects
    WHERE seeds > 1
),

treated AS MATERIALIZED (
    SELECT DISTINCT pair_id, word, answer FROM effects
),

diagnosed AS (
    SELECT * FROM diagnoses_for('treated')
    WHERE method = paper_method()
),

cases AS (
    SELECT
        effects.experiment, model, effects.pair_set, flags.flag, flags.is_raised,
        effects.estimate, effects.verdict = 'supported' AS is_helped
    FROM effects
    INNER JOIN flags_of('diagnosed') AS flags USING (model, pair_id)
    INNER JOIN diagnosed USING (model, pair_id)
    WHERE
        effects.experiment = 'contexts' AND effects.is_decisive AND flags.flag <> 'is_rare'
        AND (flags.flag = 'has_other_contexts' OR NOT diagnosed.is_restricted)
    UNION ALL
    SELECT
        experiment, model, pair_set, 'is_rare' AS flag,
        try_cast(against AS INTEGER) < rare_word_limit() AS is_raised,
        estimate, verdict = 'supported' AS is_helped
    FROM effects
    WHERE experiment = 'frequency' AND arm = 'rest'
)

SELECT
    experiment,
    model,
    pair_set,
    flag,
    count(*) FILTER (is_raised) AS flagged,
    count(*) FILTER (is_raised AND is_helped) AS flagged_helped,
    defined(avg(estimate) FILTER (is_raised)) AS flagged_effect,
    count(*) FILTER (NOT is_raised) AS unflagged,
    count(*) FILTER (NOT is_raised AND is_helped) AS unflagged_helped,
    defined(avg(estimate) FILTER (NOT is_raised)) AS unflagged_effect,
    CASE
        WHEN flag IN ('is_rare', 'has_other_contexts') THEN avg((is_raised = is_helped)::INTEGER)
    END AS agreement
FROM cases
GROUP BY experiment, model, pair_set, flag;
