-- Whether a claim can be judged on this many pairs or stimuli. Fewer than ten are too little data.
CREATE OR REPLACE MACRO is_enough_for_verdict(units) AS units >= 10;
