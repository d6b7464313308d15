-- Whether a model was trained on the warehouse's corpus, given its `seed` in `models`. A model that
-- was loaded from a file has no seed.
CREATE OR REPLACE MACRO is_trained_on_corpus(seed) AS seed IS NOT NULL;
