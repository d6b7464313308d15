-- Half the width of a 95% interval that treats both stimuli and judges as samples.
-- `stimulus_error` is the jackknife's standard error over `stimuli`, their effective count. The
-- part of the stimuli is at least `least_margin`. `judge_margin` comes from `judge_margins`, and is
-- 0 for loaded counts. Each part has its own t, so that many stimuli cannot make up for few judges.
CREATE OR REPLACE MACRO crossed_margin(stimulus_error, stimuli, least_margin, judge_margin) AS
sqrt(
    clamped(t_critical(whole_degrees(stimuli - 1)) * stimulus_error, least_margin, NULL) ** 2
    + judge_margin ** 2
);
