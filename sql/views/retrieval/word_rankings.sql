-- The rows of `rankings`, with one row per stimulus after spellings are merged. Older versions of
-- kotokura stored a ranking for each spelling. Of those, this view takes the first spelling that
-- the retriever has.
-- is_known: Whether the retriever has the stimulus.
-- positions: Up to 1,000 words, best first, as positions in `retriever_words`.
-- scores: Their cosines; empty for a thesaurus.
CREATE OR REPLACE VIEW word_rankings AS
WITH ranked AS (
    SELECT study, retriever, stimulus_key AS match_key, is_known FROM rankings
),

chosen AS (
    SELECT
        study,
        retriever,
        word_key AS stimulus_key,
        first(match_key ORDER BY is_known DESC, match_key ASC) AS stored_key
    FROM with_word_key('ranked')
    GROUP BY study, retriever, word_key
)

SELECT
    rankings.study,
    rankings.retriever,
    chosen.stimulus_key,
    rankings.is_known,
    rankings.positions,
    rankings.scores
FROM rankings
INNER JOIN chosen
    ON
        rankings.study = chosen.study
        AND rankings.retriever = chosen.retriever
        AND rankings.stimulus_key = chosen.stored_key;
