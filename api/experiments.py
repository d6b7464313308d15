"""Experiments on the corpus: change a suspected cause, train again, and compare."""

from kotokura.api.calls import public
from kotokura.api.values import Names, as_strings
from kotokura.etl.experiments.settings import ExperimentSettings
from kotokura.etl.running.progress import Progress, silent
from kotokura.report.experiments import result_of
from kotokura.report.results import Result
from kotokura.warehouse import Warehouse


@public
def run_experiment_contexts(
    warehouse: Warehouse,
    *,
    model: str | None = None,
    pair_set: str | None = None,
    seeds: int = ExperimentSettings.seeds,
    replace: bool = False,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Result:
    """Test whether shared contexts cause a pair's score, at equal frequency.

    Both words of each frequent pair are learnt from the half of their occurrences that looks most
    like the partner's, from the other half, and from random halves. It trains twice for each of
    the `seeds`, with the settings of `model`: by default the first that was trained here. The
    default `pair_set` is negation. `scheduler` is the address of a Dask cluster.
    """
    return _run("contexts", **locals())


@public
def run_experiment_frequency(
    warehouse: Warehouse,
    *,
    model: str | None = None,
    pair_set: str | None = None,
    seeds: int = ExperimentSettings.seeds,
    replace: bool = False,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Result:
    """Test whether frequency causes a pair's score, with the contexts as they are.

    Each frequent answer is learnt from 10, 30 and 100 random occurrences, and from the rest. It
    trains once for each of the `seeds`. The arguments are those of `run_experiment_contexts`.
    """
    return _run("frequency", **locals())


@public
def run_experiment_split(
    warehouse: Warehouse,
    word: str,
    *,
    after: Names,
    model: str | None = None,
    pair_set: str | None = None,
    seeds: int = ExperimentSettings.seeds,
    replace: bool = False,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Result:
    """Test your own hypothesis: that the uses of `word` after certain contexts spoil its vector.

    `after` is the text just before the word, such as ["ば", "ては"]. Those uses are set apart, and
    the control sets apart as many at random. It trains twice for each of the `seeds`. The default
    `pair_set` is negation, or else the first that has the word.
    """
    return _run("split", **locals())


def _run(
    name: str,
    warehouse: Warehouse,
    model: str | None,
    pair_set: str | None,
    seeds: int,
    replace: bool,
    scheduler: str | None,
    progress: Progress,
    word: str = "",
    after: Names = (),
) -> Result:
    settings = ExperimentSettings(seeds)
    warehouse.check_open(write=True)
    from kotokura.etl.experiments import choosing, designs
    from kotokura.etl.experiments.phrases import Phrases
    from kotokura.etl.experiments.run import run_experiment

    trained = choosing.trained_model(warehouse, model)
    design: designs.Design
    if name == "split":
        phrases = Phrases(warehouse, word, as_strings(after))
        design = designs.Split(phrases)
        pair_set = choosing.pair_set_with(warehouse, phrases.word, pair_set)
    else:
        design = designs.Contexts() if name == "contexts" else designs.Frequency()
        pair_set = choosing.pair_set(warehouse, pair_set)
    outcomes = run_experiment(
        warehouse,
        design,
        trained,
        pair_set,
        settings,
        replace=replace,
        scheduler=scheduler,
        progress=progress,
    )
    return result_of(warehouse, outcomes)
