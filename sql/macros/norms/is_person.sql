-- Whether a subject's code was made from a name, an address or a worker id. Such a code identifies
-- the same person in every batch of a study.
CREATE OR REPLACE MACRO is_person(subject) AS
starts_with(subject, 'P-') AND regexp_full_match(subject, 'P-[0-9a-f]{12}');
