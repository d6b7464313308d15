"""The commands that look after the file: `status`, `drop` and `upgrade`."""

from typing import Annotated, Literal

import typer

from kotokura.cli import options
from kotokura.cli.bundles import bundled
from kotokura.cli.groups import app
from kotokura.cli.messages import note
from kotokura.cli.options import Target
from kotokura.warehouse import catalogue

Kind = Literal[
    "corpus", "model", "pair-set", "analogies", "study", "recollection", "relevancy", "spellings",
    "exclusion", "design", "lexicon", "thesaurus", "definitions", "retrieval", "vectors", "pairs",
]  # fmt: skip
# The words of `load` work too.
_STORED_AS = {
    "thesaurus": "lexicon",
    "definitions": "lexicon",
    "vectors": "model",
    "pairs": "pair-set",
}


@app.command()
@bundled(target=options.target)
def status(target: Target) -> None:
    """Say what the file holds, how it was made, and what to run next."""
    from kotokura.cli.status import print_status

    with target.read() as warehouse:
        print_status(warehouse)


@app.command()
@bundled(target=options.target)
def drop(
    *,
    kind: Annotated[Kind, typer.Argument(metavar="KIND", help="As `status` lists it.")],
    name: Annotated[str | None, typer.Argument(help="Its name; the corpus needs none.")] = None,
    target: Target,
) -> None:
    """Remove one thing, and the results computed from it.

    KIND is corpus, model, pair-set, analogies, study, recollection, relevancy, spellings,
    exclusion, design, lexicon or retrieval. `drop recollection S` removes all of a study's batches,
    and `drop recollection S/BATCH` one. What is dropped is also erased from the file's bytes, and
    cannot be brought back.
    """
    stored_as = _STORED_AS.get(kind, kind)
    with target.open(create=False) as warehouse:
        if kind == "exclusion":
            from kotokura.etl.norms import exclusions

            steps = exclusions.steps_named(warehouse, name)
        else:
            steps = catalogue.steps_named(warehouse, stored_as, name)
        dropped = warehouse.drop(steps)
    note(f"Dropped {', '.join(dropped)}.")


@app.command()
@bundled(target=options.target)
def upgrade(target: Target) -> None:
    """Bring a file from an earlier release up to date, and restore the package's views.

    It also finishes erasing dropped rows, if that was cut short.
    """
    with target.open(create=False) as warehouse:
        warehouse.upgrade()
    note(f"{target.db} is up to date.")
