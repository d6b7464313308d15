"""The tests of experiments, each under the null that two arms have the same mean points.

The last argument of `over_pairs` and `over_seeds` gives the first arm more points instead, and then
`false_support` is the test's power.
"""

from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from tests.simulations.rates import LEVELS, Simulation
from tests.simulations.replicates import (
    chunk_size,
    question_columns,
    rates_by_test,
    store,
    store_pairs,
)
from tests.simulations.scores import MEANS, Model, Pairs

# How a pair's terms in one training correlate with those that it has in all trainings. At this
# value, two draws of a pair differ by an SD of 0.14 at a mean of 0.17, as two random halves do.
STABILITY = 0.95


@dataclass(frozen=True)
class Contrast:
    """`likeness` is how the pairs' terms correlate between the arms. `extremity` scales the spread
    of the second arm, as vectors from ten occurrences are more erratic than the rest.
    """

    arm: str
    against: str
    draws: int
    likeness: float
    extremity: float


CONTRASTS = {
    "contexts": Contrast("alike", "random", draws=2, likeness=0.9, extremity=1),
    "frequency": Contrast("rest", "10", draws=1, likeness=0.6, extremity=1.5),
    "split": Contrast("rest", "random", draws=1, likeness=0.9, extremity=1),
}


def store_experiments(connection, experiment, replicates, seeds):
    connection.execute(
        "INSERT INTO experiments SELECT id, ?, NULL, 'a', id, ? FROM range(?) AS ids (id)",
        [experiment, seeds, replicates],
    )


def store_arm(connection, ranks, seed, arm, draw):
    store(
        connection,
        f"""INSERT INTO experiment_ranks
        SELECT replicate, {seed}, '{arm}', {draw}, '3cosadd', example, asked, rank
        FROM generated""",
        **question_columns(ranks),
    )


def trainings(experiment, seeds):
    """The seed, arm and draw of each, and 0 for the first arm or 1 for the second."""
    contrast = CONTRASTS[experiment]
    for seed in range(seeds):
        yield seed, contrast.arm, 1, 0
        for draw in range(1, contrast.draws + 1):
            yield seed, contrast.against, draw, 1


def over_pairs(experiment, mean, pairs, treated, seeds, effect=0):
    """Each arm helps some pairs and harms others, as questions and as examples, in every seed."""
    contrast = CONTRASTS[experiment]
    models = Model(mean + effect), Model(mean, contrast.extremity * Model.question_sd)

    def chunk(connection, random):
        replicates = chunk_size(pairs * treated * seeds * 2)
        store_experiments(connection, experiment, replicates, seeds)
        drawn = Pairs.draw(random, replicates, pairs)
        in_arms = drawn, drawn.redrawn(random, contrast.likeness)
        for seed, arm, draw, side in trainings(experiment, seeds):
            trained = in_arms[side].redrawn(random, STABILITY)
            store_arm(connection, models[side].ranks(random, trained, treated), seed, arm, draw)
        return "SELECT 'effect', estimate_low, estimate_high FROM experiment_effects"

    name = f"{experiment} {mean} {pairs} {treated} {seeds}"
    return rates_by_test(name, chunk, {"effect": 0})["effect"]


def over_seeds(view, experiment, mean, pairs, seeds, effect=0):
    """One pair, whose own mean is `mean`. Only the training varies, and the examples stay."""
    training_sd = Model.question_sd * np.sqrt(1 - STABILITY**2)
    extremity = CONTRASTS[experiment].extremity
    models = Model(mean + effect, training_sd), Model(mean, extremity * training_sd)

    def chunk(connection, random):
        replicates = chunk_size(pairs * seeds * 2)
        store_experiments(connection, experiment, replicates, seeds)
        store_pairs(connection, replicates, pairs)
        drawn = Pairs.draw(random, replicates, pairs)
        for seed, arm, draw, side in trainings(experiment, seeds):
            examples = drawn.redrawn(random, STABILITY).as_example
            trained = Pairs(random.normal(size=(replicates, 1)), examples)
            store_arm(connection, models[side].ranks(random, trained), seed, arm, draw)
        return f"SELECT 'effect', estimate_low, estimate_high FROM {view}"

    name = f"{view} {experiment} {mean} {pairs} {seeds}"
    return rates_by_test(name, chunk, {"effect": 0})["effect"]


def _over_pairs():
    # Pairs, how many are treated, and seeds. More seeds only average away noise, so the large and
    # slow case has one.
    sizes = [(100, 38, 1), (25, 15, 3), (10, 10, 3)]
    for experiment, size, level in product(("contexts", "frequency"), sizes, LEVELS):
        contrast = CONTRASTS[experiment]
        pairs, treated, seeds = size
        yield Simulation(
            f"{experiment}: {contrast.arm} against {contrast.against}",
            level,
            f"{treated} of {pairs} pairs, {seeds} seed{'s' if seeds > 1 else ''}",
            partial(over_pairs, experiment, MEANS[level], *size),
            quick=pairs == 10 and level == "middle",
            needs_coverage=experiment != "contexts",
        )


def _over_seeds():
    tests = {
        "split: rest against random": ("experiment_effects", "split"),
        "one pair: alike against random": ("pair_effects", "contexts"),
        "one pair: rest against 10": ("pair_effects", "frequency"),
    }
    sizes = [(100, 3), (25, 3), (10, 3), (100, 2), (25, 10)]
    for test, (pairs, seeds), level in product(tests, sizes, LEVELS):
        yield Simulation(
            test,
            level,
            f"{pairs} pairs, {seeds} seeds",
            partial(over_seeds, *tests[test], MEANS[level], pairs, seeds),
            quick=(pairs, seeds) == (25, 3) and level != "high",
        )


SIMULATIONS: list[Simulation] = [*_over_pairs(), *_over_seeds()]
