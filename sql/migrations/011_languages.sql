-- One row, if there is a corpus: its language. A corpus of release 0.1.0 has no row, and is
-- Japanese. The macro `corpus_language` knows that.
CREATE TABLE corpus_languages (step_id INTEGER NOT NULL, language VARCHAR NOT NULL);

ALTER TABLE sentences ADD COLUMN text VARCHAR;
ALTER TABLE sentences ADD COLUMN widths INTEGER[];
