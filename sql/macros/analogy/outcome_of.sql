-- Whether a pair succeeds in a model. It does if it earns at least half of the possible points, in
-- the questions that the model has the words for.
CREATE OR REPLACE MACRO outcome_of(score_sum, answered) AS
CASE
    WHEN answered = 0 THEN 'unknown to the model'
    WHEN score_sum >= answered / 2 THEN 'succeeds'
    ELSE 'fails'
END;
