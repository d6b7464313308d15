-- The score, or NULL if the model could answer no question. A score of 0 would look like a failure,
-- when the model only lacks the words.
CREATE OR REPLACE MACRO score_if_answered(score, answered) AS CASE WHEN answered > 0 THEN score END;
