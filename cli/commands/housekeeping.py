"""The commands that look after the file: `status`, `drop` and `upgrade`."""

from typing import Annotated, Literal

import typer

from kotokura.cli.groups import app
from kotokura.cli.messages import note
from kotokura.cli.options import DEFAULT_DB, Database, Target
from kotokura.warehouse import Warehouse, catalogue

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
def status(db: Database = DEFAULT_DB) -> None:
    """Say what the file holds, how it was made, and what to run next."""
    from kotokura.cli.status import print_status

    with Warehouse.open(db) as warehouse:
        print_status(warehouse)


@app.command()
def drop(
    kind: Annotated[Kind, typer.Argument(metavar="KIND", help="As `status` lists it.")],
    name: Annotated[str | None, typer.Argument(help="Its name; the corpus needs none.")] = None,
    db: Database = DEFAULT_DB,
) -> None:
    """Remove one thing, and the results computed from it.

    KIND is corpus, model, pair-set, analogies, study, recollection, relevancy, spellings,
    exclusion, design, lexicon or retrieval. `drop recollection S` removes all of a study's batches,
    and `drop recollection S/BATCH` one.
    """
    stored_as = _STORED_AS.get(kind, kind)
    with Target(db).open(create=False) as warehouse:
        dropped = warehouse.drop(catalogue.steps_named(warehouse, stored_as, name))
    note(f"Dropped {', '.join(dropped)}.")


@app.command()
def upgrade(db: Database = DEFAULT_DB) -> None:
    """Bring a file from an earlier release up to date, and restore the package's views."""
    with Target(db).open(create=False) as warehouse:
        warehouse.upgrade()
    note(f"{db} is up to date.")
