-- Whether a model has the words for fewer than half of the questions. Its score then gets a caveat,
-- and no claim is judged on it.
CREATE OR REPLACE MACRO lacks_the_words(answered, questions) AS 2 * answered < questions;
