"""Experiments, each beside the floor of the trainings that it needs."""

from collections.abc import Iterator

from benchmarks.negation import copy_of, wikipedia
from benchmarks.timing import Row, fresh, kotokura


def beside_trainings(db: str, text: str, experiment: str, seeds: int, trainings: int) -> Row:
    floor = kotokura(copy_of(db), "train", "--name", "floor", "--seeds", trainings)
    ours = kotokura(copy_of(db), "run", "experiment", *experiment.split(), "--seeds", seeds)
    job = f"`run experiment {experiment.split()[0]} --seeds {seeds}`, {text}"
    return Row(job, ours, f"`train --seeds {trainings}`", floor.seconds, True)


def experiments() -> Iterator[Row]:
    """The demo's text is small, so all that is not training weighs most there."""
    kotokura(fresh("demo"), "demo")
    yield beside_trainings("demo", "demo", "contexts", 3, 6)
    yield beside_trainings("demo", "demo", "frequency", 3, 3)
    yield beside_trainings("demo", "demo", "split 得ない --after ざるを", 3, 6)
    yield beside_trainings(wikipedia(), "Wikipedia", "contexts", 1, 2)
    yield beside_trainings(wikipedia(), "Wikipedia", "frequency", 1, 1)
