"""NAME: asks the 9,900 questions in a loop over `most_similar`."""

import json
import sys
import time
from itertools import permutations
from pathlib import Path

from gensim.models import KeyedVectors

name = sys.argv[1]
vectors = KeyedVectors.load(f"{name}.kv")
started, points = time.perf_counter(), 0
for (a, b), (c, d) in permutations(json.loads(Path(f"{name}.json").read_text()), 2):
    best = [word for word, _ in vectors.most_similar([b, c], [a])]
    points += 0.5 ** best.index(d) if d in best[:3] else 0
Path(f"{name}.seconds").write_text(str(time.perf_counter() - started))
print(points / 9900)
