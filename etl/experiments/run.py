"""Runs an experiment as one step. The stored corpus and models are never changed."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from kotokura.etl.analogy.run import run_analogies
from kotokura.etl.analogy.settings import Method
from kotokura.etl.experiments import choosing
from kotokura.etl.experiments.designs import Design
from kotokura.etl.experiments.settings import ExperimentSettings
from kotokura.etl.running import rules
from kotokura.etl.running.progress import Progress, silent
from kotokura.warehouse import Outcome, Step, Warehouse
from kotokura.warehouse.steps import CORPUS, Input


def run_experiment(
    warehouse: Warehouse,
    design: Design,
    model: choosing.TrainedModel,
    pair_set: str,
    settings: ExperimentSettings = ExperimentSettings(),
    *,
    replace: bool = False,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> list[Outcome]:
    """If the model itself has not been asked the pair set, it is asked first, for comparison."""
    parts = [model.name, pair_set, design.name, design.hypothesis]
    step = Step(
        "experiment",
        "/".join(filter(None, parts)),
        settings=settings,
        inputs=(CORPUS, Input("model", model.family), Input("pair-set", pair_set)),
        rules=rules.computing("experiment"),
    )

    def work(step_id: int) -> Iterator[str]:
        progress("Preparing the experiment", 0, None)
        # Imported late, so that reusing a stored experiment does not wait for gensim and numba.
        from kotokura.etl.experiments.conducting import Experiment

        seeds = range(model.seed, model.seed + settings.seeds)
        experiment = Experiment(warehouse, step_id, design, model, pair_set, seeds)
        with tempfile.TemporaryDirectory(dir=warehouse.scratch, ignore_cleanup_errors=True) as temp:
            yield from experiment.conduct(Path(temp), scheduler, progress)

    outcomes = []
    with warehouse.transaction():
        if warehouse.find("analogies", f"{model.name}/{pair_set}/{Method.ADD}") is None:
            outcomes += run_analogies(warehouse, [model.name], [pair_set], progress=progress)
        outcomes.append(warehouse.run(step, work, replace=replace))
    return outcomes
