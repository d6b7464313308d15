-- One row per study, relation, figure and stimulus: what the second paper's claims are tested on.
-- figure: pearson; once or control (the mean share who accept such pairs); or the 11-point
--     precision of a thesaurus or dictionary that knows some of the stimuli.
-- retriever: The lexicon, for an 11-point precision; otherwise empty.
CREATE OR REPLACE VIEW study_shifts AS
WITH judged AS MATERIALIZED (
    SELECT * FROM judged_pairs
),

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
    sum(total) OVER whole / sum(size) OVER whole AS estimate,
    (sum(total) OVER whole - total) / nullif(sum(size) OVER whole - size, 0) - estimate AS shift
FROM totals
WINDOW whole AS (PARTITION BY study, relation, figure, retriever);
