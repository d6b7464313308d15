-- A design stays when the batches that it came from are dropped. So that it does not keep what
-- those subjects wrote, delete all of its words except those in its own pairs.
DELETE FROM written_words
WHERE
    step_id IN (
        SELECT steps.step_id FROM steps
        WHERE steps.kind = 'design'
    )
    AND (step_id, match_key) NOT IN (
        SELECT (design.step_id, unnest([design.stimulus_key, design.target_key])) AS kept
        FROM design_pairs AS design
    );
