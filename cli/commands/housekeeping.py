"""The commands that look after the file: `status`, `drop` and `upgrade`."""

from typing import Annotated

import typer

import kotokura
from kotokura.cli import options
from kotokura.cli.bundles import bundled
from kotokura.cli.groups import app
from kotokura.cli.messages import show
from kotokura.cli.options import Target
from kotokura.cli.printing import print_document
from kotokura.warehouse.steps import Kind


@app.command()
@bundled(target=options.target)
def status(target: Target) -> None:
    """Say what the file holds, how it was made, and what to run next."""
    with target.read() as warehouse:
        print_document(kotokura.status(warehouse))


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
    with target.open(create=False) as warehouse:
        result = kotokura.drop(warehouse, kind, name)
    show(result)


@app.command()
@bundled(target=options.target)
def upgrade(target: Target) -> None:
    """Bring a file from an earlier release up to date, and restore the package's views.

    It also finishes erasing dropped rows, if that was cut short.
    """
    with target.open(create=False) as warehouse:
        result = kotokura.upgrade(warehouse)
    show(result)
