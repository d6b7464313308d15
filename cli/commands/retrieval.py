"""The commands that load lexicons, and score retrievers against people."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from kotokura.cli import options
from kotokura.cli.bundles import bundled
from kotokura.cli.groups import load, run
from kotokura.cli.messages import note, progress_bars, show
from kotokura.cli.options import Replace, Target
from kotokura.etl.tables.settings import TableSettings


def _add_loader(command_name: str, kind: Literal["thesaurus", "dictionary"], role: str) -> None:
    @load.command(command_name, help=f"Load a {kind}: a table of word and {role}.")
    @bundled(table=options.table, target=options.target)
    def command(
        path: Annotated[Path, typer.Argument(help=f"One row per word and {role}.")],
        name: Annotated[str, typer.Option(help=f"The {kind}'s name.")],
        table: TableSettings,
        target: Target,
        replace: Replace = False,
    ) -> None:
        from kotokura.etl.retrieval.lexicons import load_lexicon

        with target.open() as warehouse:
            outcome = load_lexicon(warehouse, kind, path, name, table, replace=replace)
        show(outcome)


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
    from kotokura.etl.retrieval.run import run_retrieval

    with target.open(create=False) as warehouse, progress_bars() as progress:
        outcomes = run_retrieval(
            warehouse, study or (), retriever or (), seed=seed, replace=replace, progress=progress
        )
    show(*outcomes)
    note("Next: `kotokura report retrieval_scores`.")
