"""How often a test errs on generated scores, and the bounds that it must keep.

A simulation puts its replicates into the package's own tables, or in place of a view, and reads the
package's own intervals and verdicts.
"""

from collections.abc import Callable
from dataclasses import dataclass

import duckdb
import numpy as np

from kotokura.warehouse import definitions

REPLICATES = 2000
LEVELS = ("low", "middle", "high")
MOST_FALSE_SUPPORT = 0.04
LEAST_COVERAGE = 0.93
MOST_COVERAGE_AT_MIDDLE = 0.98


@dataclass(frozen=True)
class Rates:
    """Shares of the replicates. `judged` is the share that got an interval at all."""

    replicates: int
    judged: float
    false_support: float
    coverage: float

    @classmethod
    def of(cls, low, high, truth):
        """From each replicate's interval, which is NaN if it has none.

        A claim is that the figure lies above `truth`, so supporting it is always false. Both rates
        are among the replicates that were judged: giving no verdict does not improve them.
        """
        low, high = np.asarray(low, float), np.asarray(high, float)
        is_judged = ~(np.isnan(low) | np.isnan(high))
        low, high = low[is_judged], high[is_judged]
        covers = (low <= truth) & (truth <= high)
        return cls(len(is_judged), is_judged.mean(), (low > truth).mean(), covers.mean())


@dataclass(frozen=True)
class Simulation:
    """One test under one null. `make test` runs only those that are `quick`.

    `level` is how high the scores are. `case` names anything else that was varied.
    """

    test: str
    level: str
    case: str
    run: Callable[[], Rates]
    quick: bool = False
    needs_coverage: bool = True

    def __str__(self):
        return f"{self.test}, {self.case}, {self.level}"

    def faults(self, rates):
        if rates.replicates * rates.judged < REPLICATES:
            yield "too few replicates were judged"
        if rates.false_support > MOST_FALSE_SUPPORT:
            yield "false support is too common"
        if self.needs_coverage and rates.coverage < LEAST_COVERAGE:
            yield "the interval is too narrow"
        is_middle = self.needs_coverage and self.level == "middle"
        if is_middle and rates.coverage > MOST_COVERAGE_AT_MIDDLE:
            yield "the interval is too wide"


def empty_warehouse():
    """A connection to the package's tables, views and macros, in memory."""
    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false")
    for migration in definitions.migrations():
        connection.execute(migration)
    for definition in definitions.views_and_macros():
        connection.execute(definition.sql)
    return connection
