import numpy as np
import pytest

from tests.simulations.rates import LEVELS, REPLICATES, Rates, Simulation
from tests.simulations.run import SIMULATIONS


@pytest.mark.parametrize("simulation", [each for each in SIMULATIONS if each.quick], ids=str)
def test_a_test_keeps_its_error_rates(simulation):
    rates = simulation.run()
    assert not list(simulation.faults(rates)), rates


def test_every_test_is_simulated_at_every_level():
    for test in {each.test for each in SIMULATIONS}:
        assert {each.level for each in SIMULATIONS if each.test == test} == set(LEVELS), test


@pytest.mark.parametrize(("margin", "faults"), [(1.96, 0), (1.5, 2), (3, 1)])
def test_the_bounds_catch_an_interval_that_is_too_narrow_or_too_wide(margin, faults):
    estimates = np.random.default_rng(1).normal(size=REPLICATES)
    rates = Rates.of(estimates - margin, estimates + margin, 0)
    assert len(list(Simulation("mean", "middle", "normal", None).faults(rates))) == faults
