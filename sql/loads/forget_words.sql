-- A design outlives the subjects who wrote its words, so it may keep only those on its sheets.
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
