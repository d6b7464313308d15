-- One row per model, method and pair asked: whether it succeeds, and four flags that may say why
-- not. A flag is NULL if it could not be tested. Flags are associations: `flag_outcomes` says how
-- often each goes with failure, and `flag_agreement` how often an experiment bears it out.
-- diagnosis: A summary of the outcome and the flags. It is the outcome, unless the pair fails. Then
--     it names the first flag: crowded out by a variant; crowded out by a spelling of the word; too
--     rare; used in other contexts. With no flag it is none of these, or not tested if a flag is
--     NULL.
-- has_answer_variant: Whether variants of the answer come first in a third of the questions.
-- has_word_variant: Whether other spellings of the asked word come first in a third of them.
-- is_rare: Whether one of the words occurs fewer than 30 times in the text that the model was
--     trained on.
-- has_other_contexts: Whether `share_of_ceiling` is below a half. NULL if it is, but its interval
--     allows that the two words have the same contexts.
-- variant: The variant of the answer that wins most often.
-- variant_wins: How many questions a variant of the answer wins.
-- word_variant: The other spelling of the asked word that wins most often.
-- word_variant_wins: How many questions such a spelling wins.
-- other_form_wins: How many questions another form of the same lemma wins.
-- candidates: How many words competed to be the answer.
-- @order model, method, pair_id
-- @result
CREATE OR REPLACE VIEW diagnoses AS
WITH asked_pairs AS MATERIALIZED (
    SELECT pair_id, word, answer
    FROM word_pairs
    WHERE pair_set IN (SELECT analogy_ranks.pair_set FROM analogy_ranks)
)

SELECT * FROM diagnoses_for('asked_pairs');
