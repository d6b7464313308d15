"""Looking after the file."""

from kotokura.api.calls import public
from kotokura.report import status as statuses
from kotokura.report.results import Result
from kotokura.report.status import Status
from kotokura.warehouse import Warehouse, catalogue
from kotokura.warehouse.advice import is_command_line
from kotokura.warehouse.steps import Kind

# A thing may also be named by the word that loaded it.
_STORED_AS = {
    "thesaurus": "lexicon",
    "definitions": "lexicon",
    "vectors": "model",
    "pairs": "pair-set",
}


@public
def status(warehouse: Warehouse) -> Status:
    """Say what the file holds, how it was made, and what to run next."""
    return statuses.status(warehouse)


@public
def drop(warehouse: Warehouse, kind: Kind, name: str | None = None) -> Result:
    """Remove one thing, and the results computed from it. It cannot be brought back.

    `kind` and `name` are as `status` lists them; the corpus needs no name. For recollection and
    relevancy, "STUDY" names all of a study's batches, and "STUDY/BATCH" one. The rows are erased
    from the file's bytes when the warehouse is closed.
    """
    warehouse.check_open(write=True)
    if kind == "exclusion":
        from kotokura.etl.norms import exclusions

        steps = exclusions.steps_named(warehouse, name)
    else:
        steps = catalogue.steps_named(warehouse, _STORED_AS.get(kind, kind), name)
    removed = warehouse.drop(steps)
    if is_command_line():
        return Result(removed=removed)
    return Result(
        removed=removed, hints=("Close the warehouse to erase it from the file's bytes.",)
    )


@public
def upgrade(warehouse: Warehouse) -> Result:
    """Bring a file from an earlier release up to date, and restore the package's views."""
    warehouse.check_open(write=True)
    warehouse.upgrade()
    return Result(notes=[f"{warehouse.path.name} is up to date."])
