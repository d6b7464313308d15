"""Generated subjects, who fill in the real sheets."""

import csv
import random
from collections.abc import Callable
from functools import cache
from itertools import accumulate, chain
from pathlib import Path

from kotokura.etl.example.world import World

# The fewest and the most answers that a subject gives for one stimulus.
_ANSWERS = {"synonymy": (0, 2), "antonymy": (0, 2), "associativity": (1, 3)}
# How strongly subjects prefer the words that fit. It is an exponent.
_PREFERENCE = {"synonymy": 3.0, "antonymy": 3.0, "associativity": 2.0}
# The higher this is, the closer a pair's acceptance stays to its fit.
_CONCENTRATION = 8
# The standard deviation of the logarithm of a word's chance advantage in recall.
_HABIT_SPREAD = 1.3


class Subjects:
    def __init__(self, world: World, seed: int = 1) -> None:
        self._world, self._seed = world, seed
        self._chance = random.Random(seed)
        self._acceptance = cache(self._share_who_accept)
        self._habits = cache(self._cumulative_weights)

    def recollect(self, path: Path) -> None:
        def answer(row: list[str]) -> list[str]:
            subject, relation, stimulus, *blanks = row
            near, weights = self._habits(relation, stimulus)
            count = self._chance.randint(*_ANSWERS[relation])
            answers = self._chance.choices(near, cum_weights=weights, k=count)
            return [subject, relation, stimulus, *answers, *blanks[count:]]

        _fill_in(path, answer)

    def judge(self, path: Path) -> None:
        def answer(row: list[str]) -> list[str]:
            subject, relation, stimulus, target, *_ = row
            accepts = self._chance.random() < self._acceptance(relation, stimulus, target)
            return [subject, relation, stimulus, target, "1" if accepts else "0"]

        _fill_in(path, answer)

    def _share_who_accept(self, relation: str, stimulus: str, target: str) -> float:
        fit = self._world.fit(relation, stimulus, target)
        # A generator for this pair alone, so that both experiments get the same share.
        chance = random.Random(f"{self._seed}{relation}{stimulus}{target}")
        return chance.betavariate(_CONCENTRATION * fit, _CONCENTRATION * (1 - fit))

    def _cumulative_weights(self, relation: str, stimulus: str) -> tuple[list[str], list[float]]:
        """The words that may come to mind. Their weights depend on fit, and as much on chance."""
        near = self._world.neighbours(stimulus)
        weights = (
            self._acceptance(relation, stimulus, each) ** _PREFERENCE[relation]
            * self._chance.lognormvariate(0, _HABIT_SPREAD)
            for each in near
        )
        return near, list(accumulate(weights))


def _fill_in(path: Path, answer: Callable[[list[str]], list[str]]) -> None:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    # Instructions fill only the first column, so the header is the first row with a second cell.
    header = next(at for at, row in enumerate(rows) if row[1])
    first = header + 1
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(chain(rows[:first], map(answer, rows[first:])))
