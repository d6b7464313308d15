-- One row: the format of this file.
-- version: How many migrations have been applied.
-- digest: Changes whenever the package's views and macros need re-creating.
CREATE TABLE schema_version (version INTEGER NOT NULL, digest VARCHAR);

INSERT INTO schema_version VALUES (0, NULL);

-- One row per view or macro that belongs to kotokura. All others are the user's, and are left
-- alone.
-- kind: VIEW or MACRO.
-- name: Its name.
CREATE TABLE schema_objects (kind VARCHAR NOT NULL, name VARCHAR NOT NULL);

CREATE SEQUENCE step_ids;

-- One row per stored thing: how it was made. Every loaded fact carries the id of its step.
-- kind: What was stored, such as corpus, model or pair-set.
-- name: Its name, unique within the kind.
-- settings: All options that shape the result, as JSON text.
-- versions: Versions of the libraries and the dictionary, as JSON text.
-- finished_at: When the step ended, in UTC.
-- seconds: How long it took.
-- needs: The steps that it was computed from. It is dropped with any of them.
-- fingerprint: Digest of its sources, settings and needs. The same one is not run twice.
-- @result
CREATE TABLE steps (
    step_id INTEGER NOT NULL,
    kind VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    settings VARCHAR NOT NULL,
    seed BIGINT,
    versions VARCHAR NOT NULL,
    finished_at TIMESTAMP NOT NULL,
    seconds DOUBLE NOT NULL,
    needs INTEGER[] NOT NULL,
    fingerprint VARCHAR NOT NULL,
    is_generated BOOLEAN NOT NULL
);

-- One row per file or URL that a step read.
-- digest: SHA-256 of a file's bytes; for a URL, its address and the server's version of it.
-- path: Where a file lay, so that no export is written over it.
CREATE TABLE step_sources (
    step_id INTEGER NOT NULL,
    source VARCHAR NOT NULL,
    digest VARCHAR NOT NULL,
    path VARCHAR
);
