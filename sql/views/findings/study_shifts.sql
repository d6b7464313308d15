-- One row per study, relation, figure and stimulus: the figure, and how it changes when the
-- stimulus is left out. The claims of Kasahara et al. are tested on these figures.
-- figure: `pearson` is the correlation of the two weights. `once` and `control` are the mean share
--     of subjects who accept a pair recollected once, or a control. `thesaurus` and `dictionary`
--     are the 11-point precision of a lexicon that knows at least one stimulus.
-- retriever: The lexicon, for an 11-point precision; otherwise empty.
CREATE OR REPLACE VIEW study_shifts AS
WITH judged AS MATERIALIZED (
    SELECT * FROM judged_pairs
),

-- Each stimulus's part of a mean: a total, and the number of values in it.
totals AS (
    SELECT
        study,
        relation,
        CASE WHEN is_control THEN 'control' ELSE 'once' END AS figure,
        '' AS retriever,
        stimulus_key,
        sum(relevancy_share) AS total,
        count(*) AS size
    FROM judged
    WHERE is_control OR recollection = 1
    GROUP BY study, relation, is_control, stimulus_key
    UNION ALL
    SELECT
        scores.study,
        scores.relation,
        lexicons.kind AS figure,
        scores.retriever,
        scores.stimulus_key,
        scores.eleven_point_precision AS total,
        1 AS size
    FROM stimulus_scores AS scores
    INNER JOIN lexicons ON scores.retriever = lexicons.lexicon
    QUALIFY
        bool_or(scores.is_known) OVER (PARTITION BY scores.study, scores.relation, scores.retriever)
),

with_grand_totals AS (
    SELECT *, sum(total) OVER whole AS grand_total, sum(size) OVER whole AS grand_size
    FROM totals
    WINDOW whole AS (PARTITION BY study, relation, figure, retriever)
)

SELECT study, relation, 'pearson' AS figure, '' AS retriever, stimulus_key, estimate, shift
FROM correlation_shifts('judged')
UNION ALL
SELECT
    study,
    relation,
    figure,
    retriever,
    stimulus_key,
    grand_total / grand_size AS estimate,
    (grand_total - total) / nullif(grand_size - size, 0) - estimate AS shift
FROM with_grand_totals;
