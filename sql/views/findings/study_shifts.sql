-- One row per study, relation, figure and stimulus: the figure, and how it changes when the
-- stimulus is left out. The claims of Kasahara et al. are tested on these figures.
-- figure: `pearson` is the correlation of the two weights. `once` and `control` are the mean share
--     of subjects who accept a pair recollected once, or a control. `thesaurus` and `dictionary`
--     are the 11-point precision of a lexicon that knows at least one stimulus.
-- retriever: The lexicon, for an 11-point precision; otherwise empty.
-- size: How many of the figure's pairs the stimulus has; 1 for an 11-point precision.
-- is_miss: For an 11-point precision, whether no gold target of the stimulus was retrieved.
CREATE OR REPLACE VIEW study_shifts AS
WITH judged AS MATERIALIZED (
    SELECT * FROM judged_pairs
)

SELECT * FROM study_shifts_for('judged');
