"""Prints the table of `docs/performance.md`. Name groups to run only those.

It needs the public corpora and norms (KOTOKURA_DATA), an idle machine, and about an hour.
"""

import sys

from benchmarks import context, experiments, negation, norms, reading, scale, vectors
from benchmarks.timing import WORK

GROUPS = {
    "build": negation.build,
    "trainers": negation.trainers,
    "experiments": experiments.experiments,
    "corpora": negation.corpora,
    "english": negation.english,
    "vectors": vectors.imported,
    "context": context.in_context,
    "million": vectors.a_million,
    "norms": norms.eat,
    "reading": reading.commands,
    "scale": scale.ten_times,
}

if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    print("| Job | Seconds | GB | Beside | Seconds | Ratio |\n|---|--:|--:|---|--:|--:|")
    for name in sys.argv[1:] or GROUPS:
        for row in GROUPS[name]():
            print(row, flush=True)
