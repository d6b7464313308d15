-- Histogram intersections: the sum, over all contexts, of the smaller of two probabilities.
-- Takes the names of two tables: one of counts (sample_id, context, occurrences), and one of the
-- samples to compare (left_id, right_id). It sums integers and divides last, so that equal
-- intersections are exactly equal.
CREATE OR REPLACE MACRO intersections(counts, comparisons) AS TABLE
WITH totals AS (
    SELECT sample_id, sum(occurrences)::BIGINT AS total
    FROM query_table(counts)
    GROUP BY sample_id
),

compared AS (
    SELECT DISTINCT
        asked.left_id, asked.right_id, lefts.total AS left_total, rights.total AS right_total
    FROM query_table(comparisons) AS asked
    INNER JOIN totals AS lefts ON asked.left_id = lefts.sample_id
    INNER JOIN totals AS rights ON asked.right_id = rights.sample_id
),

shared_contexts AS (
    SELECT
        compared.left_id,
        compared.right_id,
        sum(
            least(
                lefts.occurrences * compared.right_total, rights.occurrences * compared.left_total
            )
        ) AS overlap
    FROM compared
    INNER JOIN query_table(counts) AS rights ON compared.right_id = rights.sample_id
    INNER JOIN query_table(counts) AS lefts
        ON compared.left_id = lefts.sample_id AND rights.context = lefts.context
    GROUP BY compared.left_id, compared.right_id
)

SELECT
    compared.left_id,
    compared.right_id,
    coalesce(shared_contexts.overlap, 0) / (compared.left_total * compared.right_total)
        AS intersection
FROM compared
LEFT JOIN shared_contexts
    ON compared.left_id = shared_contexts.left_id AND compared.right_id = shared_contexts.right_id;
