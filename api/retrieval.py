"""Loading lexicons, and scoring retrievers against people."""

from typing import Literal

from kotokura.api.calls import public
from kotokura.api.values import Assignments, Names, StrPath, as_choice, as_path, table_settings
from kotokura.etl.running.progress import Progress, silent
from kotokura.etl.tables.settings import TableSettings
from kotokura.report import candidates
from kotokura.report.results import Result
from kotokura.warehouse import Warehouse
from kotokura.warehouse.advice import command
from kotokura.warehouse.arguments import check_at_least


@public
def load_thesaurus(
    warehouse: Warehouse,
    path: StrPath,
    *,
    name: str,
    column: Assignments | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    replace: bool = False,
) -> Result:
    """Load a thesaurus: a table with a row per word and category."""
    table = table_settings(column, header, sheet, encoding)
    return _load_lexicon(warehouse, "thesaurus", path, name, table, replace=replace)


@public
def load_definitions(
    warehouse: Warehouse,
    path: StrPath,
    *,
    name: str,
    column: Assignments | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    replace: bool = False,
) -> Result:
    """Load a dictionary: a table with a row per word and definition."""
    table = table_settings(column, header, sheet, encoding)
    return _load_lexicon(warehouse, "dictionary", path, name, table, replace=replace)


def _load_lexicon(
    warehouse: Warehouse,
    kind: Literal["thesaurus", "dictionary"],
    path: StrPath,
    name: str,
    table: TableSettings,
    *,
    replace: bool,
) -> Result:
    warehouse.check_open(write=True)
    from kotokura.etl.retrieval.lexicons import load_lexicon

    return Result([load_lexicon(warehouse, kind, as_path(path), name, table, replace=replace)])


@public
def run_retrieval(
    warehouse: Warehouse,
    *,
    study: Names | None = None,
    retriever: Names | None = None,
    seed: int = 1,
    replace: bool = False,
    progress: Progress = silent,
) -> Result:
    """Have models and lexicons rank words for the stimuli of studies: by default all of each.

    A `retriever` is a model or a lexicon. `seed` fixes a thesaurus's random order.
    """
    check_at_least("seed", seed, 0)
    warehouse.check_open(write=True)
    from kotokura.etl.retrieval.run import run_retrieval

    studies, retrievers = as_choice("study", study), as_choice("retriever", retriever)
    outcomes = run_retrieval(
        warehouse, studies, retrievers, seed=seed, replace=replace, progress=progress
    )
    hints = (f"Next: {command('report', 'retrieval_scores')}.",)
    return Result(outcomes, notes=candidates.caveats(warehouse, studies), hints=hints)
