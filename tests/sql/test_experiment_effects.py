"""The effects of experiments against NumPy and SciPy, over ranks that are inserted directly."""

import numpy as np
import pyarrow as pa
import pytest
from scipy import stats

from tests.samples import add_pairs
from tests.sql.oracles import difference_ends

PAIRS = 14
POINTS_AT_RANK = np.array([np.nan, 1, 0.5, 0.25, 0, 0, 0, 0, 0, 0])
ENDS = "estimate, estimate_low, estimate_high"


@pytest.fixture(autouse=True)
def pair_set(warehouse):
    add_pairs(warehouse, "p", [(f"w{n}", f"a{n}") for n in range(PAIRS)])


def add_experiment(warehouse, experiment, seeds, step_id=7):
    warehouse.connection.execute(
        "INSERT INTO experiments VALUES (?, ?, NULL, 'm', 'p', ?)", [step_id, experiment, seeds]
    )


def add_arm(warehouse, arm, ranks, draw=1, method="3cosadd", step_id=7):
    """Takes ranks by seed, pair asked and example, with 0 for no question. Returns their points."""
    ranks = ranks * ~np.eye(PAIRS, dtype=bool)
    seed, asked, example = np.nonzero(ranks)
    rows = {"seed": seed, "example": example + 1, "asked": asked + 1, "rank": ranks[ranks > 0]}
    warehouse.connection.register("given", pa.table(rows))
    warehouse.connection.execute(
        "INSERT INTO experiment_ranks SELECT ?, seed, ?, ?, ?, example, asked, rank FROM given",
        [step_id, arm, draw, method],
    )
    warehouse.connection.unregister("given")
    return POINTS_AT_RANK[ranks]


def drawn(seed, treated, worst, seeds=3):
    """Ranks for the first `treated` pairs, each of which has a worst rank of its own in a seed."""
    random = np.random.default_rng(seed)
    limits = random.integers(2, worst + 2, (seeds, PAIRS, 1))
    ranks = random.integers(1, limits, (seeds, PAIRS, PAIRS))
    ranks[:, treated:] = 0
    return ranks


def same_in_each_seed(hits, seeds=3):
    """The first pair is asked, and succeeds with so many examples."""
    ranks = np.zeros((seeds, PAIRS, PAIRS), int)
    ranks[:, 0] = 9
    ranks[:, 0, 1 : 1 + hits] = 1
    return ranks


def over_seeds(own, other):
    differences = np.nanmean(own - other, axis=1)
    low, high = stats.ttest_1samp(differences, 0).confidence_interval()
    return differences.mean(), max(low, -1), min(high, 1)


@pytest.fixture
def contexts(warehouse):
    """The points of `alike`, and the mean points of the two draws of `random`."""
    add_experiment(warehouse, "contexts", 3)
    add_arm(warehouse, "unlike", drawn(1, 8, 9))
    halves = [add_arm(warehouse, "random", drawn(1 + n, 8, 7), draw=n) for n in (1, 2)]
    return add_arm(warehouse, "alike", drawn(4, 8, 3)), np.mean(halves, axis=0)


def test_draws_and_seeds_are_averaged_and_treated_pairs_are_the_units(warehouse, contexts):
    alike, random = (points.mean(axis=0) for points in contexts)
    assert warehouse.rows(
        "SELECT arm, against, pairs, seeds, unit, is_decisive FROM experiment_effects"
        " ORDER BY against"
    ) == [("alike", "random", 8, 3, "pair", True), ("alike", "unlike", 8, 3, "pair", False)]
    expected = (*difference_ends(alike, random), np.nanmean(alike), np.nanmean(random))
    assert warehouse.rows(
        f"SELECT {ENDS}, arm_points, against_points FROM experiment_effects WHERE is_decisive"
    ) == [pytest.approx(expected, abs=1e-4)]


def test_methods_and_experiments_are_kept_apart(warehouse, contexts):
    query = "FROM experiment_effects WHERE step_id = 7 ORDER BY against"
    before = warehouse.rows(query)
    placebo = [
        add_arm(warehouse, arm, drawn(len(arm), 8, 9), method="placebo")
        for arm in ("alike", "random")
    ]
    add_experiment(warehouse, "contexts", 3, step_id=8)
    for arm in ("alike", "random"):
        add_arm(warehouse, arm, drawn(9, 8, 2), step_id=8)
    assert warehouse.rows(query) == before
    assert warehouse.column("SELECT estimate FROM experiment_effects_by('placebo')") == [
        pytest.approx(np.nanmean(placebo[0] - placebo[1]))
    ]


def test_arms_are_compared_on_the_pairs_that_both_treat(warehouse):
    add_experiment(warehouse, "frequency", 3)
    points = {
        arm: add_arm(warehouse, arm, drawn(treated, treated, worst)).mean(axis=0)
        for arm, treated, worst in [("rest", 12, 3), ("10", 11, 9), ("30", 6, 6), ("100", 4, 4)]
    }
    rows = warehouse.rows(f"SELECT arm, against, pairs, arm_points, {ENDS} FROM experiment_effects")
    found = {row[:2]: row[2:] for row in rows}
    assert len(found) == 5
    for arm, against, pairs in [("rest", "10", 11), ("rest", "30", 6), ("30", "10", 6)]:
        ends = difference_ends(points[arm], points[against])
        expected = (pairs, np.nanmean(points[arm][:pairs]), *ends)
        assert found[arm, against] == pytest.approx(expected, abs=1e-3)
    assert found["rest", "100"][-2:] == (None, None)


def test_a_split_has_the_seed_as_its_unit(warehouse):
    add_experiment(warehouse, "split", 5)
    rest = add_arm(warehouse, "rest", drawn(1, 1, 4, seeds=5))
    random = add_arm(warehouse, "random", drawn(2, 1, 9, seeds=5))
    expected = over_seeds(rest[:, 0], random[:, 0])
    assert warehouse.rows(f"SELECT unit, pairs, {ENDS} FROM experiment_effects") == [
        pytest.approx(("seed", 1, *expected), abs=1e-3)
    ]
    assert warehouse.rows(f"SELECT {ENDS} FROM pair_effects") == [pytest.approx(expected, abs=1e-3)]


def test_each_pair_has_an_interval_over_seeds(warehouse, contexts):
    alike, random = contexts
    rows = warehouse.rows(
        f"SELECT word, seeds, questions, arm_points, against_points, {ENDS} FROM pair_effects"
        " WHERE is_decisive ORDER BY pair_id"
    )
    assert len(rows) == 8
    for pair, row in enumerate(rows):
        own, other = alike[:, pair], random[:, pair]
        mean, low, high = over_seeds(own, other)
        least = 2 * np.sqrt((0.25 + 0.25 / 2) / (3 * 13))
        ends = mean, min(low, mean - least), max(high, mean + least)
        assert row == pytest.approx((f"w{pair}", 3, 13, np.nanmean(own), np.nanmean(other), *ends))


@pytest.mark.parametrize(
    ("rest", "random", "verdict"),
    [(0, 0, "inconclusive"), (1, 0, "inconclusive"), (9, 0, "supported"), (0, 9, "contradicted")],
)
def test_seeds_that_agree_exactly_support_no_trifle(warehouse, rest, random, verdict):
    add_experiment(warehouse, "split", 3)
    add_arm(warehouse, "rest", same_in_each_seed(rest))
    add_arm(warehouse, "random", same_in_each_seed(random))
    assert warehouse.rows("SELECT verdict, estimate_high - estimate_low FROM pair_effects") == [
        (verdict, pytest.approx(4 * np.sqrt(0.5 / 39)))
    ]


def test_one_seed_is_too_little_data_for_one_pair(warehouse):
    add_experiment(warehouse, "split", 1)
    add_arm(warehouse, "rest", same_in_each_seed(13, seeds=1))
    add_arm(warehouse, "random", same_in_each_seed(0, seeds=1))
    assert warehouse.rows(f"SELECT {ENDS} FROM experiment_effects") == [(1, None, None)]
    assert warehouse.column("SELECT verdict FROM pair_effects") == ["too little data"]


def test_a_files_own_questions_may_give_each_pair_other_examples(warehouse):
    add_experiment(warehouse, "frequency", 3)
    is_asked = np.random.default_rng(1).random((PAIRS, PAIRS)) < 0.6
    rest = add_arm(warehouse, "rest", drawn(1, 10, 3) * is_asked).mean(axis=0)
    few = add_arm(warehouse, "10", drawn(2, 10, 9) * is_asked).mean(axis=0)
    assert warehouse.rows(f"SELECT {ENDS} FROM experiment_effects") == [
        pytest.approx(difference_ends(rest, few), abs=1e-4)
    ]
