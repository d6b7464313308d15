-- Whether rival spellings win a third of a pair's questions. It is NULL if that depends on wrong
-- answers that the corpus has no analysis of, or if no question was answered.
CREATE OR REPLACE MACRO is_crowded_out(wins, unanalysed_wins, answered) AS
CASE
    WHEN answered = 0 THEN NULL
    WHEN wins >= answered / 3 THEN TRUE
    WHEN wins + unanalysed_wins < answered / 3 THEN FALSE
END;
