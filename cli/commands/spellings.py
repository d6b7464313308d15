"""The command that loads a study's spellings."""

from pathlib import Path
from typing import Annotated

import typer

import kotokura
from kotokura.cli import options
from kotokura.cli.bundles import Arguments, bundled
from kotokura.cli.groups import load
from kotokura.cli.messages import show
from kotokura.cli.options import Study, Target


@load.command()
@bundled(table=options.table, target=options.target)
def spellings(
    *,
    path: Annotated[Path, typer.Argument(help="A table of variant and word.")],
    study: Study,
    table: Arguments,
    append: Annotated[
        bool, typer.Option("--append", help="Add to the study's rules, or change some of them.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Keep only the rules of this file.")
    ] = False,
    target: Target,
) -> None:
    """Count spellings as one word, and drop or split targets. What was written is kept.

    Each row says what a variant counts as: `いぬ,犬` merges, `asdf,(drop)` drops,
    `犬と魚,犬 + 魚` splits, and `いぬ,いぬ` with --append ends a rule. The view
    `spelling_candidates` suggests merges, and `kotokura drop spellings STUDY` ends all rules.
    """
    with target.open(create=False) as warehouse:
        result = kotokura.load_spellings(
            warehouse, path, study=study, **table, append=append, replace=replace
        )
    show(result)
