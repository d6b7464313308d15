-- Intersections of equal-sized random samples, for the pairs in a named table (word, answer).
-- A plain intersection is biased low for a rare word. Here both words give as many occurrences as
-- the rarer has, at most 1,000 and half of the commoner's. The ceiling compares two separate
-- samples of the commoner word. Small samples are noisy, so that word gives up to ten, and both
-- figures are means. The draw depends only on the corpus and the seed.
CREATE OR REPLACE MACRO sampled_intersections(chosen_pairs, seed := 1) AS TABLE
WITH sized AS MATERIALIZED (
    SELECT
        chosen.word,
        chosen.answer,
        16 * row_number() OVER (ORDER BY chosen.word, chosen.answer) AS first_sample,
        CASE
            WHEN lefts.occurrences >= rights.occurrences THEN lefts.word_id ELSE rights.word_id
        END AS commoner,
        lefts.word_id + rights.word_id - commoner AS rarer,
        least(
            lefts.occurrences, rights.occurrences,
            greatest(lefts.occurrences, rights.occurrences) // 2, 1000
        ) AS sample_size,
        least(
            least(greatest(lefts.occurrences, rights.occurrences), 2000) // nullif(sample_size, 0),
            10
        )
            AS samples
    FROM (SELECT DISTINCT word, answer FROM query_table(chosen_pairs)) AS chosen
    INNER JOIN words AS lefts ON chosen.word = lefts.word
    INNER JOIN words AS rights ON chosen.answer = rights.word
),

-- The rarer word's sample comes first, and the commoner's follow it.
parts AS MATERIALIZED (
    SELECT
        first_sample + part AS sample_id,
        CASE WHEN part = 0 THEN rarer ELSE commoner END AS word_id,
        greatest(part - 1, 0) * sample_size AS skipped,
        sample_size,
        first_sample,
        part
    FROM (SELECT *, unnest(range(samples + 1)) AS part FROM sized
WHERE sample_size > 0)
),

needed AS (
    SELECT
        words.word_id, words.occurrences AS total, max(parts.skipped + parts.sample_size) AS draws
    FROM parts
    INNER JOIN words ON parts.word_id = words.word_id
    GROUP BY words.word_id, words.occurrences
),

uses AS (
    SELECT
        counts.word_id,
        counts.first_id,
        counts.second_id,
        -- Only occurrences with a small enough lot can be among the first, so sort just those.
        (2 * needed.draws + 100) / needed.total * 2147483647 AS cutoff,
        unnest(range(counts.occurrences)) AS repeat_number
    FROM context_counts AS counts
    INNER JOIN needed ON counts.word_id = needed.word_id
),

-- Repeated squaring modulo a prime, because hash() differs between versions of DuckDB.
lots AS (
    SELECT
        word_id,
        first_id * 4294967296 + second_id AS context,
        cutoff,
        ((word_id + 7919::BIGINT * seed) * 48271 + 1013904223) % 2147483647 AS round_1,
        (round_1 * round_1 + (first_id + 2::BIGINT) * 69621) % 2147483647 AS round_2,
        (round_2 * round_2 + (second_id + 2::BIGINT) * 16807) % 2147483647 AS round_3,
        (round_3 * round_3 + repeat_number * 39373) % 2147483647 AS round_4,
        (round_4 * round_4 + 1013904223) % 2147483647 AS round_5,
        (round_5 * round_5 + round_4) % 2147483647 AS lot
    FROM uses
),

drawn AS MATERIALIZED (
    SELECT word_id, context, row_number() OVER (PARTITION BY word_id ORDER BY lot, context) AS draw
    FROM lots
    WHERE lot <= cutoff
),

samples AS MATERIALIZED (
    SELECT parts.sample_id, drawn.context, count(*) AS occurrences
    FROM parts
    INNER JOIN drawn ON parts.word_id = drawn.word_id
    WHERE drawn.draw - parts.skipped BETWEEN 1 AND parts.sample_size
    GROUP BY parts.sample_id, drawn.context
),

sample_pairs AS (
    SELECT first_sample AS left_id, sample_id AS right_id FROM parts
WHERE part > 0
    UNION ALL
    SELECT sample_id - 1 AS left_id, sample_id AS right_id FROM parts
WHERE part > 1
)

SELECT
    sized.word,
    sized.answer,
    sized.sample_size,
    defined(avg(found.intersection) FILTER (found.left_id % 16 = 0)) AS matched_intersection,
    defined(avg(found.intersection) FILTER (found.left_id % 16 > 0)) AS ceiling,
    matched_intersection / nullif(ceiling, 0) AS share_of_ceiling
FROM sized
INNER JOIN intersections('samples', 'sample_pairs') AS found
    ON sized.first_sample = found.left_id // 16 * 16
GROUP BY sized.word, sized.answer, sized.sample_size;
