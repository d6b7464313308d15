-- One row per study, relation and retriever: its means over every stimulus with a gold target.
-- A stimulus that the retriever lacks scores 0, so read each score beside its coverage.
-- covered: How many of the stimuli the retriever has.
-- target_coverage: The share of gold pairs whose target the retriever could give.
-- mean_average_precision: The mean of average precision.
-- mean_reciprocal_rank: The mean of one over the rank of the first gold target.
-- candidates: How many words the retriever could give. Each ranks its own, so scores compare whole
--     retrievers, with their vocabularies.
-- caveat: Why the score would mislead; otherwise NULL.
-- @order study, relation, eleven_point_precision DESC
-- @result
CREATE OR REPLACE VIEW retrieval_scores AS
SELECT * FROM retrieval_scores_at();
