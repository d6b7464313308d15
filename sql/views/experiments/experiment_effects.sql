-- One row per experiment and contrast: how much more one arm scores than another, under 3cosadd.
-- The arms are compared on the pairs that both treat.
-- pairs: How many pairs both arms treat.
-- seeds: How many times the experiment was repeated.
-- unit: What the interval treats as drawn at random: the pair, or for a split the seed. The
--     interval is NULL with fewer than five pairs, or for a split with one seed.
-- estimate: `arm_points` minus `against_points`.
-- arm_points: The mean points of `arm`, over those pairs and all seeds.
-- against_points: The same for `against`.
-- is_decisive: Whether the experiment's verdict rests on this contrast.
-- @order step_id, is_decisive DESC, arm, against
-- @result
CREATE OR REPLACE VIEW experiment_effects AS
SELECT * FROM experiment_effects_by(paper_method());
