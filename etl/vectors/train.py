"""Trains a family of models on the warehouse's corpus."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from kotokura.etl.naming.retrievers import claim_names
from kotokura.etl.running import rules
from kotokura.etl.running.progress import Progress, silent
from kotokura.etl.vectors.settings import DEFAULT_MODEL, TrainingSettings
from kotokura.warehouse import KotokuraError, Outcome, Step, Warehouse, advice
from kotokura.warehouse.advice import SOURCE
from kotokura.warehouse.steps import CORPUS


def train(
    warehouse: Warehouse,
    name: str = DEFAULT_MODEL,
    settings: TrainingSettings = TrainingSettings(),
    *,
    replace: bool = False,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Outcome:
    if warehouse.find(*CORPUS) is None:
        raise KotokuraError(
            f"There is no corpus to train on. Run {advice.command('load corpus', SOURCE)}."
        )

    def work(step_id: int) -> Iterator[str]:
        with tempfile.TemporaryDirectory(dir=warehouse.scratch, ignore_cleanup_errors=True) as temp:
            yield from _train(warehouse, step_id, name, settings, Path(temp), scheduler, progress)

    step = Step("model", name, (), settings, (CORPUS,), rules.computing("model"))
    return warehouse.run(step, work, replace=replace)


def _model_names(family: str, seeds: range, is_composed: bool) -> dict[tuple[int, str | None], str]:
    """A name for each seed and part, such as `word2vec`, `word2vec-seed2` or `word2vec-whole`."""
    names: dict[tuple[int, str | None], str] = {}
    for seed in seeds:
        name = f"{family}-seed{seed}" if len(seeds) > 1 else family
        if is_composed:
            names[seed, "whole"] = f"{name}-whole"
            names[seed, "meaning"] = f"{name}-meaning"
        else:
            names[seed, None] = name
    return names


def _train(
    warehouse: Warehouse,
    step_id: int,
    family: str,
    settings: TrainingSettings,
    folder: Path,
    scheduler: str | None,
    progress: Progress,
) -> Iterator[str]:
    progress("Preparing to train", 0, None)
    # Imported late, so that reusing a stored model does not wait for gensim and numba.
    from kotokura.etl.vectors import storing, trainings

    seeds = range(settings.seed, settings.seed + settings.seeds)
    names = _model_names(family, seeds, settings.compose)
    claim_names(warehouse, [family, *names.values()])
    run = trainings.prepare(warehouse, settings, folder)
    words = [*run.text.counts, *run.unseen]
    runs = (trainings.with_seed(run, seed) for seed in seeds)
    results = trainings.fit_all(runs, len(seeds), scheduler, progress)
    trainer = "fasttext" if settings.subwords else settings.trainer
    for seed, fitted in zip(seeds, results, strict=True):
        for part, matrix in fitted.models.items():
            model = storing.Model(names[seed, part], family, trainer, seed, part, settings)
            yield from storing.store(warehouse, step_id, model, [(words, matrix)])
        if not fitted.has_learned:
            yield (
                "The training learned nothing: these vectors are still their random start. Load"
                f" more text, or raise {advice.option_name('learning_rate')} or"
                f" {advice.option_name('sample')}."
            )
        if fitted.parts:
            whole = names[seed, "whole"]
            storing.store_parts(warehouse, step_id, whole, fitted.parts, run.recipes)
