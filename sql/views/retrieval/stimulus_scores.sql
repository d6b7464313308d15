-- One row per study, relation, retriever and stimulus with a gold target: how it was retrieved.
-- is_known: Whether the retriever has the stimulus. If not, every score is 0.
-- relevant: How many gold targets the stimulus has.
-- known_targets: How many of them the retriever could give.
-- ranks: The ranks of the gold targets that it retrieved, in ascending order.
-- precisions: Interpolated precision at recall 0, 0.1, ... 1.
-- average_precision: The precision at the rank of each gold target, averaged over them. A target
--     that was not retrieved counts as 0.
-- reciprocal_rank: One over the rank of the first gold target.
CREATE OR REPLACE VIEW stimulus_scores AS
SELECT * FROM stimulus_scores_at();
