"""Asking models the analogy questions."""

from kotokura.api.calls import public
from kotokura.api.values import Names, as_choice, as_strings
from kotokura.etl.analogy.settings import Method
from kotokura.etl.running.progress import Progress, silent
from kotokura.report.candidates import remarks_on_sets
from kotokura.report.results import Result
from kotokura.warehouse import KotokuraError, Warehouse
from kotokura.warehouse.advice import command


@public
def run_analogies(
    warehouse: Warehouse,
    *,
    model: Names | None = None,
    pair_set: Names | None = None,
    method: Names | None = None,
    candidates: str | None = None,
    replace: bool = False,
    progress: Progress = silent,
) -> Result:
    """Ask models the analogy questions: by default every model and pair set, by 3cosadd.

    The other methods are 3cosmul, 3cosavg and lrcos. The baseline, neighbour, always runs, and
    3cosadd comes with its placebo.

    Each model ranks all of its own words. With `candidates`, a model or a family, they all rank
    the same words: those of `candidates` that every asked model has. A model keeps the candidates
    that it was asked a pair set among, until `replace` asks all its methods again.
    """
    methods = as_methods(method)
    warehouse.check_open(write=True)
    from kotokura.etl.analogy.choosing import choose_candidates, choose_sets
    from kotokura.etl.analogy.run import run_analogies

    models, pair_sets = as_choice("model", model), as_choice("pair_set", pair_set)
    words = None
    notes: list[str] = []
    if candidates is not None:
        words, notes = choose_candidates(warehouse, candidates, models, pair_sets)
    outcomes = run_analogies(
        warehouse, models, pair_sets, methods, candidates=words, replace=replace, progress=progress
    )
    if words:
        notes += remarks_on_sets(warehouse, choose_sets(warehouse, pair_sets))
    return Result(outcomes, notes, hints=(f"Next: {command('report', 'analogy_scores')}.",))


def as_methods(method: Names | None) -> tuple[str, ...]:
    methods = as_strings(method)
    known = [each.value for each in Method]
    if unknown := [each for each in methods if each not in known]:
        raise KotokuraError.unknown("method", unknown[0], known)
    return methods
