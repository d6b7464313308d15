-- One row per two arms that an experiment compares.
-- is_decisive: Whether the experiment's verdict rests on this contrast. That of contexts never
--     rests on `unlike`, which scores lower even if the two words have the same contexts.
CREATE OR REPLACE VIEW experiment_contrasts AS
SELECT experiment, arm, against, is_decisive
FROM (
    VALUES
        ('contexts', 'alike', 'random', TRUE),
        ('contexts', 'alike', 'unlike', FALSE),
        ('frequency', 'rest', '10', TRUE),
        ('frequency', 'rest', '30', FALSE),
        ('frequency', 'rest', '100', FALSE),
        ('frequency', '30', '10', FALSE),
        ('frequency', '100', '30', FALSE),
        ('split', 'rest', 'random', TRUE)
) AS listed (experiment, arm, against, is_decisive);
