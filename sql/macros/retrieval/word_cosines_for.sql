-- Like `cosines_for`, but for words with several spellings: the cosine of two words is the highest
-- cosine of any of their spellings. Takes the name of a table of merged pairs, without repeated
-- rows, with the columns study, stimulus_key and target_key.
CREATE OR REPLACE MACRO word_cosines_for(asked_pairs) AS TABLE
WITH every_spelling AS MATERIALIZED (
    SELECT * FROM in_all_spellings(asked_pairs)
)

SELECT
    * EXCLUDE (stimulus_key, target_key, stimulus_word_key, target_word_key, cosine),
    stimulus_word_key AS stimulus_key,
    target_word_key AS target_key,
    max(cosine) AS cosine
FROM cosines_for('every_spelling')
GROUP BY ALL;
