-- Intersections of equal-sized random samples, for the pairs in a named table (word, answer).
-- A plain intersection is biased low for a rare word. Here both words give as many occurrences as
-- the rarer has, at most 1,000 and half of the commoner's. The ceiling compares two separate
-- samples of the commoner word. The draw depends only on the corpus and the seed.
CREATE OR REPLACE MACRO sampled_intersections(chosen_pairs, seed := 1) AS TABLE
WITH sized AS MATERIALIZED (
    SELECT
        chosen.word,
        chosen.answer,
        3 * row_number() OVER (ORDER BY chosen.word, chosen.answer) AS first_sample,
        if(lefts.occurrences >= rights.occurrences, lefts.word_id, rights.word_id) AS commoner,
        lefts.word_id + rights.word_id - commoner AS rarer,
        least(
            lefts.occurrences, rights.occurrences,
            greatest(lefts.occurrences, rights.occurrences) // 2, 1000
        ) AS sample_size
    FROM (SELECT DISTINCT word, answer FROM query_table(chosen_pairs)) AS chosen
    INNER JOIN words AS lefts ON chosen.word = lefts.word
    INNER JOIN words AS rights ON chosen.answer = rights.word
),

needed AS (
    SELECT words.word_id, words.occurrences AS total, 2 * max(sized.sample_size) AS draws
    FROM (SELECT unnest([commoner, rarer]) AS word_id, sample_size FROM sized) AS sized
    INNER JOIN words ON sized.word_id = words.word_id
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

parts AS (
    SELECT
        unnest([first_sample, first_sample + 1, first_sample + 2]) AS sample_id,
        unnest([commoner, rarer, commoner]) AS word_id,
        unnest([0, 0, sample_size]) AS skipped,
        sample_size
    FROM sized
),

samples AS MATERIALIZED (
    SELECT parts.sample_id, drawn.context, count(*) AS occurrences
    FROM parts
    INNER JOIN drawn ON parts.word_id = drawn.word_id
    WHERE drawn.draw - parts.skipped BETWEEN 1 AND parts.sample_size
    GROUP BY parts.sample_id, drawn.context
),

sample_pairs AS (
    SELECT first_sample AS left_id, first_sample + unnest([1, 2]) AS right_id FROM sized
)

SELECT
    sized.word,
    sized.answer,
    sized.sample_size,
    max(found.intersection) FILTER (found.right_id = found.left_id + 1) AS matched_intersection,
    max(found.intersection) FILTER (found.right_id = found.left_id + 2) AS ceiling,
    matched_intersection / nullif(ceiling, 0) AS share_of_ceiling
FROM sized
INNER JOIN intersections('samples', 'sample_pairs') AS found ON sized.first_sample = found.left_id
GROUP BY sized.word, sized.answer, sized.sample_size;
