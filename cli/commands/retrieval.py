"""The commands that load lexicons, and score retrievers against people."""

from pathlib import Path
from typing import Annotated

import typer

import kotokura
from kotokura.cli import options
from kotokura.cli.bundles import Arguments, bundled
from kotokura.cli.groups import load, run
from kotokura.cli.messages import progress_bars, show
from kotokura.cli.options import Replace, Target


def _add_loader(command_name: str, kind: str, role: str) -> None:
    @load.command(command_name, help=f"Load a {kind}: a table of word and {role}.")
    @bundled(table=options.table, target=options.target)
    def command(
        path: Annotated[Path, typer.Argument(help=f"One row per word and {role}.")],
        name: Annotated[str, typer.Option(help=f"The {kind}'s name.")],
        table: Arguments,
        target: Target,
        replace: Replace = False,
    ) -> None:
        loader = getattr(kotokura, f"load_{command_name}")
        with target.open() as warehouse:
            result = loader(warehouse, path, name=name, **table, replace=replace)
        show(result)


_add_loader("thesaurus", "thesaurus", "category")
_add_loader("definitions", "dictionary", "definition")


@run.command()
@bundled(target=options.target)
def retrieval(
    target: Target,
    study: Annotated[list[str] | None, typer.Option(help="All if not given. Repeatable.")] = None,
    retriever: Annotated[
        list[str] | None, typer.Option(help="A model or lexicon. All if not given. Repeatable.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Fixes a thesaurus's random order.")] = 1,
    replace: Replace = False,
) -> None:
    """Have models and lexicons rank words for the stimuli of studies."""
    with target.open(create=False) as warehouse, progress_bars() as progress:
        result = kotokura.run_retrieval(
            warehouse,
            study=study,
            retriever=retriever,
            seed=seed,
            replace=replace,
            progress=progress,
        )
    show(result)
