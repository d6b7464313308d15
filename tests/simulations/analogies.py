"""The tests on analogies, each under its null.

A function here returns the rates of all the tests that read the same generated scores. Its last
argument makes the claim true instead, and then `false_support` is the test's power.
"""

from functools import cache, partial
from itertools import product

import numpy as np
from scipy import special, stats

from tests.simulations import scores
from tests.simulations.rates import LEVELS, Simulation
from tests.simulations.replicates import (
    chunk_size,
    question_columns,
    rates_by_test,
    store,
    store_pairs,
)
from tests.simulations.scores import MEANS, Model, Pairs, correlated

SIZES = (100, 25, 10)

# How far a pair's ease follows its answer's frequency, and the slope of the intersection's logit on
# log frequency. Spearman's correlations of frequency with score and with intersection are then
# about 0.6 and 0.5, as on Wikipedia, or 0.8 and 0.75.
CONFOUNDING = {"no": (0, 0.45), "real": (0.65, 0.45), "strong": (0.85, 0.9)}


def store_ranks(connection, ranks, model="a"):
    store(
        connection,
        f"""INSERT INTO analogy_ranks BY NAME
        SELECT
            replicate * 2 + {int(model != "a")} AS step_id, '{model}' AS model, '3cosadd' AS method,
            replicate AS pair_set, asked * 1000 + example % 1000 AS question_id,
            example AS example_pair_id, asked AS asked_pair_id, true AS is_answered, rank,
            [] AS candidates, [] AS similarities
        FROM generated""",
        **question_columns(ranks),
    )


def store_neighbours(connection, ranks):
    store(
        connection,
        """INSERT INTO analogy_ranks BY NAME
        SELECT
            -1 - replicate AS step_id, 'a' AS model, 'neighbour' AS method, replicate AS pair_set,
            -1 - asked AS question_id, asked AS asked_pair_id, true AS is_answered, rank,
            [] AS candidates, [] AS similarities
        FROM generated""",
        replicate=np.arange(len(ranks))[:, None],
        asked=np.arange(ranks.size).reshape(ranks.shape),
        rank=ranks,
    )


@cache
def score_and_gain(mean, pairs, gain=0):
    """The offset only adds noise to the cosine, so fewer pairs earn the points of `neighbour`."""
    method, neighbour = Model(mean), Model(mean - gain, example_sd=0, noise_sd=0.5)

    def chunk(connection, random):
        drawn = Pairs.draw(random, chunk_size(pairs**2), pairs)
        store_ranks(connection, method.ranks(random, drawn))
        store_neighbours(connection, neighbour.ranks(random, drawn)[:, :, 0])
        return """SELECT
            unnest(['score', 'gain']), unnest([mean_points_low, gain_low]),
            unnest([mean_points_high, gain_high])
            FROM analogy_scores WHERE method = '3cosadd'"""

    return rates_by_test(f"score {mean} {pairs}", chunk, {"score": mean, "gain": 0})


def model_difference(other, mean, pairs, difference=0):
    """The other model is another seed, or of another kind, with more extreme pairs."""
    question_sd, correlation = {"seed": (Model.question_sd, 0.99), "kind": (3, 0.7)}[other]
    first, second = Model(mean), Model(mean - difference, question_sd)

    def chunk(connection, random):
        drawn = Pairs.draw(random, chunk_size(2 * pairs**2), pairs)
        store_ranks(connection, first.ranks(random, drawn), "a")
        store_ranks(connection, second.ranks(random, drawn.redrawn(random, correlation)), "b")
        return "SELECT 'model difference', difference_low, difference_high FROM model_differences"

    return rates_by_test(f"models {other} {mean} {pairs}", chunk, {"model difference": 0})


def spread(mean, pairs, ratio=2):
    model = scores.with_spread_ratio(mean, pairs, ratio)

    def chunk(connection, random):
        replicates = chunk_size(pairs**2)
        store_pairs(connection, replicates, pairs)
        store_ranks(connection, model.ranks(random, Pairs.draw(random, replicates, pairs)))
        return "SELECT 'SD ratio', ratio_low, ratio_high FROM score_spreads"

    return rates_by_test(f"spread {mean} {pairs}", chunk, {"SD ratio": 2})


def store_entanglement(connection, random, mean, pairs, confounding, link):
    """Replaces `entanglement`, and `diagnoses` with the intersection as the share of the ceiling.

    Frequencies and intersections have the long tails of Wikipedia's. `link` is the correlation of
    ease and intersection that does not pass through frequency.
    """
    on_score, on_intersection = CONFOUNDING[confounding]
    frequency, sharing = random.normal(size=(2, chunk_size(pairs**2), pairs))
    log_answer = np.log(5) + stats.gamma.ppf(special.ndtr(frequency), 2)
    log_word = 5.6 - 1.2 * special.log_ndtr(-correlated(random, frequency, 0.5))
    ease = on_score * frequency + np.sqrt(1 - on_score**2) * correlated(random, sharing, link)
    drawn = Pairs(ease, correlated(random, ease, scores.ROLE_CORRELATION))
    store(
        connection,
        """CREATE TABLE simulated AS
        SELECT *, '3cosadd' AS method, 'p' AS pair_set, replicate::VARCHAR AS model FROM generated;
        CREATE OR REPLACE VIEW entanglement AS FROM simulated;
        CREATE OR REPLACE VIEW diagnoses AS
        SELECT *, intersection AS share_of_ceiling, 100 AS sample_size FROM simulated""",
        replicate=np.arange(len(ease))[:, None],
        pair_id=np.arange(pairs),
        score_sum=scores.sums(Model(mean).ranks(random, drawn)),
        intersection=special.expit(-2.9 + on_intersection * (log_answer - 3.5) + 0.9 * sharing),
        word_occurrences=np.exp(log_word).round(),
        answer_occurrences=np.exp(log_answer).round(),
        answer_rank=stats.rankdata(-log_answer, "ordinal", axis=1),
    )


PLAIN_CORRELATIONS = (
    "answer frequency",
    "smaller frequency",
    "intersection, top 30",
    "matched intersection",
)
PARTIAL_CORRELATIONS = ("intersection given frequency", "intersection given frequency, top 30")


@cache
def correlations(confounding, mean, pairs, link=0):
    """Without confounding, the score depends on nothing. With it, only on frequency."""

    def chunk(connection, random):
        store_entanglement(connection, random, mean, pairs, confounding, link)
        return """SELECT predictor, correlation_low, correlation_high FROM score_correlations
            UNION ALL
            SELECT 'matched intersection', spearman_low, spearman_high FROM matched_correlations"""

    truths = dict.fromkeys(PLAIN_CORRELATIONS + PARTIAL_CORRELATIONS, 0)
    return rates_by_test(f"correlations {confounding} {mean} {pairs}", chunk, truths)


# A function above, the tests whose null it generates, and what the case is called.
NULLS = [
    (score_and_gain, ("score", "gain"), ""),
    (spread, ("SD ratio",), ""),
    (partial(model_difference, "seed"), ("model difference",), ", another seed"),
    (partial(model_difference, "kind"), ("model difference",), ", another kind of model"),
    (partial(correlations, "no"), PLAIN_CORRELATIONS, ""),
    (partial(correlations, "real"), PARTIAL_CORRELATIONS, ", real confounding"),
    (partial(correlations, "strong"), PARTIAL_CORRELATIONS, ", strong confounding"),
]

# Cases that are hard to get right.
QUICK = {
    ("score", "100 pairs", "low"),
    ("gain", "100 pairs", "low"),
    ("SD ratio", "25 pairs", "middle"),
    ("model difference", "10 pairs, another seed", "middle"),
    ("intersection, top 30", "25 pairs", "low"),
    ("intersection given frequency", "100 pairs, strong confounding", "low"),
}


def _rates(null, level, pairs, test):
    return null(MEANS[level], pairs)[test]


def _simulations():
    for (null, tests, detail), pairs, level in product(NULLS, SIZES, LEVELS):
        case = f"{pairs} pairs{detail}"
        for test in tests:
            run = partial(_rates, null, level, pairs, test)
            yield Simulation(test, level, case, run, quick=(test, case, level) in QUICK)


SIMULATIONS: list[Simulation] = list(_simulations())
