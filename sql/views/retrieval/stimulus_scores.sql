-- One row per study, relation, retriever and stimulus with a gold target: how it was retrieved.
-- is_known: Whether the retriever has the stimulus. If not, every score is 0.
-- relevant: How many gold targets the stimulus has.
-- known_targets: How many of them the retriever could give.
-- ranks: The ranks of those that it gave, rising.
-- precisions: Interpolated precision at recall 0, 0.1, ... 1.
-- average_precision: The mean over gold targets of the precision at each; 0 for one not given.
-- reciprocal_rank: One over the rank of the first gold target.
CREATE OR REPLACE VIEW stimulus_scores AS
SELECT * FROM stimulus_scores_at();
