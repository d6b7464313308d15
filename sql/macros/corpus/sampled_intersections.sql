-- Histogram intersections of random samples of equal size. Takes the name of a table with the
-- columns word and answer.
-- A plain intersection is too low for a rare word, so the same number of occurrences is drawn for
-- both words. That number is the smallest of the rarer word's frequency, half the commoner word's
-- frequency, and 1,000. The ceiling is the intersection of two separate samples of the commoner
-- word.
-- Small samples are noisy, so up to ten are drawn for the commoner word, and both figures are
-- means. The samples depend only on the corpus and the seed.
CREATE OR REPLACE MACRO sampled_intersections(chosen_pairs, seed := 1) AS TABLE
WITH by_frequency AS (
    SELECT
        chosen.word,
        chosen.answer,
        row_number() OVER (ORDER BY chosen.word, chosen.answer) AS pair_number,
        of_word.occurrences >= of_answer.occurrences AS is_word_commoner,
        CASE WHEN is_word_commoner THEN of_word.word_id ELSE of_answer.word_id END AS commoner_id,
        CASE WHEN is_word_commoner THEN of_answer.word_id ELSE of_word.word_id END AS rarer_id,
        greatest(of_word.occurrences, of_answer.occurrences) AS commoner_occurrences,
        least(of_word.occurrences, of_answer.occurrences) AS rarer_occurrences
    FROM (SELECT DISTINCT word, answer FROM query_table(chosen_pairs)) AS chosen
    INNER JOIN words AS of_word ON chosen.word = of_word.word
    INNER JOIN words AS of_answer ON chosen.answer = of_answer.word
),

-- The commoner word gives at most ten samples, and at most 2,000 occurrences in all.
-- If both words occur only once, the sample size is 0 and the pair gets no row.
sized AS MATERIALIZED (
    SELECT
        *,
        least(rarer_occurrences, commoner_occurrences // 2, 1000) AS sample_size,
        least(least(commoner_occurrences, 2000) // nullif(sample_size, 0), 10) AS commoner_samples
    FROM by_frequency
),

-- Part 0 is the rarer word's sample. Parts 1, 2, ... are the commoner word's.
numbered_parts AS (
    SELECT *, unnest(range(commoner_samples + 1)) AS part
    FROM sized
    WHERE sample_size > 0
),

-- A word's occurrences are shuffled once, and each sample skips those of the samples before it.
parts AS MATERIALIZED (
    SELECT
        pair_number,
        part,
        combined_id(pair_number, part) AS sample_id,
        CASE WHEN part = 0 THEN rarer_id ELSE commoner_id END AS word_id,
        greatest(part - 1, 0) * sample_size AS skipped,
        sample_size
    FROM numbered_parts
),

needed AS (
    SELECT
        words.word_id, words.occurrences AS total, max(parts.skipped + parts.sample_size) AS draws
    FROM parts
    INNER JOIN words ON parts.word_id = words.word_id
    GROUP BY words.word_id, words.occurrences
),

-- One row per occurrence of a needed word.
uses AS (
    SELECT
        counts.word_id,
        counts.first_id,
        counts.second_id,
        -- To save time, only lots below this are sorted: about twice as many as are drawn.
        (2 * needed.draws + 100) / needed.total * 2147483647 AS cutoff,
        unnest(range(counts.occurrences)) AS repeat_number
    FROM context_counts AS counts
    INNER JOIN needed ON counts.word_id = needed.word_id
),

-- Each occurrence gets a pseudo-random number, its lot, and the smallest lots are drawn first.
-- The lot is made by repeated squaring modulo a prime, as hash() differs between DuckDB versions.
-- The prime is 2147483647. Changing any of these constants changes every sample.
lots AS (
    SELECT
        word_id,
        combined_id(first_id, second_id) AS context,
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
    -- The rarer word's sample against each sample of the commoner word.
    SELECT
        pair_number, FALSE AS is_ceiling,
        combined_id(pair_number, 0) AS left_id, sample_id AS right_id
    FROM parts
    WHERE part > 0
    UNION ALL
    -- Each sample of the commoner word against the one before it.
    SELECT
        pair_number, TRUE AS is_ceiling,
        combined_id(pair_number, part - 1) AS left_id, sample_id AS right_id
    FROM parts
    WHERE part > 1
),

means AS (
    SELECT
        sized.word,
        sized.answer,
        sized.sample_size,
        defined(avg(found.intersection) FILTER (NOT sample_pairs.is_ceiling))
            AS matched_intersection,
        defined(avg(found.intersection) FILTER (sample_pairs.is_ceiling)) AS ceiling
    FROM sized
    INNER JOIN sample_pairs ON sized.pair_number = sample_pairs.pair_number
    INNER JOIN intersections('samples', 'sample_pairs') AS found
        ON sample_pairs.left_id = found.left_id AND sample_pairs.right_id = found.right_id
    GROUP BY sized.word, sized.answer, sized.sample_size
),

-- An intersection times the sample size is a count of shared occurrences. A ratio of two small
-- counts is mostly noise.
counted AS (
    SELECT
        *,
        CASE
            WHEN sample_size >= rare_word_limit() AND ceiling * sample_size >= 5
                THEN count_ratio(matched_intersection * sample_size, ceiling * sample_size)
        END AS bounds
    FROM means
)

SELECT
    word,
    answer,
    sample_size,
    matched_intersection,
    ceiling,
    CASE WHEN bounds IS NOT NULL THEN matched_intersection / ceiling END AS share_of_ceiling,
    defined(bounds['low']) AS share_of_ceiling_low,
    defined(bounds['high']) AS share_of_ceiling_high
FROM counted;
