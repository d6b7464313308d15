-- Whether the warehouse has a corpus.
CREATE OR REPLACE MACRO has_corpus() AS
EXISTS (
    SELECT 1 FROM steps
    WHERE steps.kind = 'corpus'
);
