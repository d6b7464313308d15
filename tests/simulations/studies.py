"""Every test of `study_tests` under its null: the true value lies exactly at the threshold.

The level is that of the two figures that a test compares. Where the null fixes the figure itself,
the level is something else: for tests 1 and 2 the share of pairs accepted, and for tests 4 and 5
how much the judges differ in leniency.
"""

import zlib
from dataclasses import replace
from functools import partial

from tests.simulations import study_warehouse
from tests.simulations.panels import Design, Relation
from tests.simulations.precisions import Retriever
from tests.simulations.rates import LEVELS, REPLICATES, Rates, Simulation

# A few more than are needed, since a weight that is constant in a small study has no correlation.
STUDIES = REPLICATES + 20
# The rates of test 1 lie near the bounds, so they are measured more precisely.
MORE_STUDIES = {1: 3 * STUDIES}

FEW_STIMULI = Design(stimuli=10, judges=10)
MANY_STIMULI = Design(stimuli=80, judges=10)
MANY_JUDGES = Design(stimuli=15, judges=30)
FEW_JUDGES = Design(stimuli=30, judges=4)
LISTS = Design(stimuli=20, judges=10, lists=3)
UNEVEN = Design(stimuli=30, judges=10, is_uneven=True)
COUNTS = Design(stimuli=12, judges=10, is_counts=True)
ONE_RELATION = (FEW_STIMULI, MANY_STIMULI, MANY_JUDGES, FEW_JUDGES, LISTS, UNEVEN, COUNTS)
TWO_RELATIONS = (
    *(FEW_STIMULI, FEW_JUDGES, LISTS, COUNTS),
    *(replace(each, shares_judges=True) for each in (MANY_STIMULI, MANY_JUDGES, UNEVEN)),
)
STIMULI_RETRIEVED = (10, 20, 50, 200)


def moderate_correlation(acceptance):
    return [Relation("synonymy", acceptance, pearson=0.3)]


def no_correlation(acceptance):
    return [Relation("associativity", acceptance, pearson=0)]


def equal_correlations(pearson):
    return [
        Relation("synonymy", 0.25, pearson, pairs_per_stimulus=3),
        Relation("associativity", 0.55, pearson, pairs_per_stimulus=6),
    ]


def half_accept(name, leniency):
    return [Relation(name, 0.5, leniency=leniency)]


def equal_controls(acceptance):
    """Judges differ more in the relation that is subtracted, which invites false support."""
    return [
        Relation("synonymy", acceptance, recollection=0, leniency=0.6),
        Relation("associativity", acceptance, recollection=0, leniency=0.3),
    ]


def equal_lexicons(mean, often, seldom):
    """A small sample often misses the rare high scores of the thesaurus."""
    return [
        Retriever("dictionary", "synonymy", mean, often),
        Retriever("thesaurus", "synonymy", mean, seldom),
    ]


def equal_retrieval(mean, often, seldom):
    return [
        Retriever("dictionary", "synonymy", mean, often),
        Retriever("dictionary", "antonymy", mean, seldom),
    ]


# For each test: its designs, what makes its null from a level, and the three levels.
JUDGMENT_NULLS = {
    1: (ONE_RELATION, moderate_correlation, (0.2, 0.5, 0.7)),
    2: (ONE_RELATION, no_correlation, (0.2, 0.5, 0.7)),
    3: (TWO_RELATIONS, equal_correlations, (0.1, 0.25, 0.38)),  # Four judges allow little more.
    4: (ONE_RELATION, partial(half_accept, "associativity"), (0.15, 0.5, 1)),
    5: (ONE_RELATION, partial(half_accept, "synonymy"), (0.15, 0.5, 1)),
    6: (TWO_RELATIONS, equal_controls, (0.03, 0.15, 0.4)),
}
# For each test: what makes its null, and at each level the mean and how often each retriever finds.
RETRIEVAL_NULLS = {
    7: (equal_lexicons, ((0.03, 0.9, 0.1), (0.2, 0.95, 0.3), (0.5, 0.95, 0.7))),
    8: (equal_retrieval, ((0.03, 0.5, 0.15), (0.2, 0.8, 0.45), (0.5, 0.95, 0.7))),
}
QUICK = {
    (1, str(FEW_STIMULI), "middle"),
    (3, str(COUNTS), "middle"),
    (4, str(FEW_STIMULI), "high"),
    (5, str(FEW_JUDGES), "middle"),
    (6, str(FEW_STIMULI), "low"),
    (7, "20 stimuli", "low"),
    (8, "10 stimuli", "middle"),
}


def _rates(test, build, seed):
    studies = MORE_STUDIES.get(test, STUDIES)
    with build(studies, seed) as connection:
        found = connection.execute(
            "SELECT threshold, COLUMNS('estimate_(low|high)') FROM study_findings"
            " WHERE test_number = ? AND verdict <> 'too little data'",
            [test],
        ).fetchnumpy()
    rates = Rates.of(found["estimate_low"], found["estimate_high"], found["threshold"][0])
    return replace(rates, replicates=studies, judged=rates.replicates / studies)


def _simulation(test, case, level, build):
    seed = zlib.crc32(f"{test}, {case}, {level}".encode())
    run = partial(_rates, test, build, seed)
    return Simulation(f"study test {test}", level, case, run, quick=(test, case, level) in QUICK)


def _simulations():
    for test, (designs, null, values) in JUDGMENT_NULLS.items():
        for design in designs:
            for level, value in zip(LEVELS, values, strict=True):
                build = partial(study_warehouse.of_judgments, design, null(value))
                yield _simulation(test, str(design), level, build)
    for test, (null, values) in RETRIEVAL_NULLS.items():
        for stimuli in STIMULI_RETRIEVED:
            for level, value in zip(LEVELS, values, strict=True):
                build = partial(study_warehouse.of_precisions, stimuli, null(*value))
                yield _simulation(test, f"{stimuli} stimuli", level, build)


SIMULATIONS: list[Simulation] = list(_simulations())
