"""The command that asks models the analogy questions."""

from typing import Annotated

import typer

import kotokura
from kotokura.cli import options
from kotokura.cli.bundles import bundled
from kotokura.cli.groups import run
from kotokura.cli.messages import progress_bars, show
from kotokura.cli.options import Replace, Target
from kotokura.etl.analogy.settings import Method

Methods = Annotated[
    list[Method] | None,
    typer.Option(help="The baseline neighbour always runs, and placebo with 3cosadd. Repeatable."),
]


@run.command()
@bundled(target=options.target)
def analogies(
    target: Target,
    model: Annotated[list[str] | None, typer.Option(help="All if not given. Repeatable.")] = None,
    pair_set: Annotated[
        list[str] | None, typer.Option(help="All if not given. Repeatable.")
    ] = None,
    method: Methods = None,
    candidates: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL",
            help="Rank only the words of this model or family that every asked model has.",
        ),
    ] = None,
    replace: Replace = False,
) -> None:
    """Ask models the analogy questions, by 3cosadd unless --method says otherwise."""
    with target.open(create=False) as warehouse, progress_bars() as progress:
        result = kotokura.run_analogies(
            warehouse,
            model=model,
            pair_set=pair_set,
            method=method,
            candidates=candidates,
            replace=replace,
            progress=progress,
        )
    show(result)
