"""Runs every simulation, and prints the table of `docs/methods.md`: `make rates`."""

import sys

from tests.simulations import analogies, experiments, studies
from tests.simulations.rates import LEVELS

SIMULATIONS = [*analogies.SIMULATIONS, *experiments.SIMULATIONS, *studies.SIMULATIONS]


def span(shares):
    return f"{100 * min(shares):.1f} to {100 * max(shares):.1f}"


def main(wanted):
    """With arguments, only the tests whose names have one of them. Each case goes to stderr."""
    has_failed = False
    print("| Test | Cases | False support | Coverage: low | middle | high |")
    print("|---|--:|--:|--:|--:|--:|")
    for test in dict.fromkeys(each.test for each in SIMULATIONS):
        if wanted and not any(name in test for name in wanted):
            continue
        found = [(each, each.run()) for each in SIMULATIONS if each.test == test]
        for each, rates in found:
            faults = list(each.faults(rates))
            has_failed |= bool(faults)
            print(each, rates, *faults, sep=": ", file=sys.stderr)
        coverages = [
            span([rates.coverage for each, rates in found if each.level == level])
            for level in LEVELS
        ]
        false_support = span([rates.false_support for _, rates in found])
        print(f"| {test} | {len(found)} | {false_support} | {' | '.join(coverages)} |", flush=True)
    return has_failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
