"""Generated subjects, who fill in the real sheets."""

import csv
import random
from collections.abc import Callable
from functools import cache
from itertools import accumulate, chain
from pathlib import Path

from kotokura.etl.example.world import World

# Answers per stimulus, and how strongly subjects prefer the words that fit.
_ANSWERS = {"synonymy": (0, 2), "antonymy": (0, 2), "associativity": (1, 3)}
_PREFERENCE = {"synonymy": 3.0, "antonymy": 3.0, "associativity": 2.0}


class Subjects:
    def __init__(self, world: World, seed: int = 1) -> None:
        self._world, self._seed = world, seed
        self._chance = random.Random(seed)
        self._acceptance = cache(self._share_who_accept)
        self._habits = cache(self._cumulative_weights)

    def recollect(self, path: Path) -> None:
        def answer(row: list[str]) -> list[str]:
            _, relation, stimulus, *blanks = row
            near, weights = self._habits(relation, stimulus)
            count = self._chance.randint(*_ANSWERS[relation])
            return [
                *row[:3],
                *self._chance.choices(near, cum_weights=weights, k=count),
                *blanks[count:],
            ]

        _fill_in(path, answer)

    def judge(self, path: Path) -> None:
        def answer(row: list[str]) -> list[str]:
            return [*row[:4], "1" if self._chance.random() < self._acceptance(*row[1:4]) else "0"]

        _fill_in(path, answer)

    def _share_who_accept(self, relation: str, stimulus: str, target: str) -> float:
        fit = self._world.fit(relation, stimulus, target)
        return random.Random(f"{self._seed}{relation}{stimulus}{target}").betavariate(
            8 * fit, 8 * (1 - fit)
        )

    def _cumulative_weights(self, relation: str, stimulus: str) -> tuple[list[str], list[float]]:
        """What comes to mind depends on the fit, and as much on chance habit."""
        near = self._world.neighbours(stimulus)
        weights = (
            self._acceptance(relation, stimulus, each) ** _PREFERENCE[relation]
            * self._chance.lognormvariate(0, 1.3)
            for each in near
        )
        return near, list(accumulate(weights))


def _fill_in(path: Path, answer: Callable[[list[str]], list[str]]) -> None:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    first = 1 + next(at for at, row in enumerate(rows) if row[1])
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(chain(rows[:first], map(answer, rows[first:])))
