"""Runs every simulation, and prints the rates that `docs/methods.md` gives: `make rates`."""

import sys

from tests.simulations import analogies, experiments, studies

SIMULATIONS = [*analogies.SIMULATIONS, *experiments.SIMULATIONS, *studies.SIMULATIONS]


def main(wanted):
    """With arguments, only the tests whose names have one of them."""
    has_failed = False
    print("| Test | Case | Scores | Replicates | False support | Coverage |")
    print("|---|---|---|--:|--:|--:|")
    for each in SIMULATIONS:
        if wanted and not any(name in each.test for name in wanted):
            continue
        rates = each.run()
        faults = list(each.faults(rates))
        has_failed |= bool(faults)
        print(
            f"| {each.test} | {each.case} | {each.level} | {rates.replicates * rates.judged:,.0f}"
            f" | {rates.false_support:.1%} | {rates.coverage:.1%} |",
            *faults,
            flush=True,
        )
    return has_failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
