"""Several trainings on the stored corpus, here or on a cluster."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from kotokura.etl.running.progress import Progress
from kotokura.etl.running.workers import parallel_map
from kotokura.etl.vectors import composition, fitting, storing, subwords
from kotokura.etl.vectors.fitting import Fitted, Run
from kotokura.etl.vectors.settings import TrainingSettings
from kotokura.etl.vectors.training_text import read_training_text
from kotokura.warehouse import Warehouse


def prepare(warehouse: Warehouse, settings: TrainingSettings, folder: Path) -> Run:
    """All that a training needs from the warehouse. The text is kept in `folder`."""
    text = read_training_text(warehouse, settings.min_count, folder)
    recipes = composition.read_recipes(warehouse, settings.min_count) if settings.compose else {}
    asked = storing.words_asked(warehouse) if settings.subwords else []
    unseen = [word for word in asked if word not in text.counts]
    unseen = subwords.with_trained_ngrams(unseen, text.counts, fitting.SHORTEST_NGRAM)
    return Run(text, settings, recipes, unseen, warehouse.threads, folder)


def with_seed(run: Run, seed: int) -> Run:
    return replace(run, settings=replace(run.settings, seed=seed, seeds=1))


def fit_all(
    runs: Iterable[Run], total: int, scheduler: str | None, progress: Progress
) -> Iterator[Fitted]:
    """The results in order. `total` is the number of runs."""

    def report(number: int, share: float) -> None:
        progress("Training", number + share, total)

    def placed(number: int, run: Run) -> Run:
        if scheduler:  # Another machine has neither this folder nor this progress bar.
            return replace(run, folder=None)
        return replace(run, report=partial(report, number))

    jobs = (placed(number, run) for number, run in enumerate(runs))
    for number, fitted in enumerate(
        parallel_map(fitting.fit, jobs, processes=1, scheduler=scheduler)
    ):
        report(number, 1)
        yield fitted
