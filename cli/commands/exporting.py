"""The `export` command."""

from pathlib import Path
from typing import Annotated

import typer

import kotokura
from kotokura.cli import options
from kotokura.cli.bundles import Arguments, bundled
from kotokura.cli.commands.reading import complete_name
from kotokura.cli.groups import app
from kotokura.cli.messages import show
from kotokura.cli.options import Target, Verbatim
from kotokura.report.exporting import FolderFormat


@app.command()
@bundled(filters=options.filters, target=options.target)
def export(
    *,
    names: Annotated[
        list[str] | None,
        typer.Argument(
            help="Tables, views or figures. All results if none is named.",
            autocompletion=complete_name,
        ),
    ] = None,
    to: Annotated[Path, typer.Option(help="A folder, or a file whose ending gives the format.")],
    format: Annotated[
        FolderFormat, typer.Option(help="The format of the files in a folder.")
    ] = "csv",
    filters: Arguments,
    verbatim: Verbatim = False,
    replace: Annotated[
        bool,
        typer.Option("--replace", help="Overwrite files that are not untouched earlier exports."),
    ] = False,
    target: Target,
) -> None:
    """Write tables, figures, the illustrated report or vectors.

    A folder gets one file per name. A file may end in `.csv`, `.parquet`, `.xlsx`, `.html` (the
    report), `.svg`, `.png` or `.pdf` (one figure), or `.vec`, `.txt` or `.bin` (a model, in
    word2vec's format).

    It writes over a file only if an earlier export wrote it and nobody has changed it.
    """
    with target.read() as warehouse:
        result = kotokura.export(
            warehouse, names, to=to, format=format, **filters, verbatim=verbatim, replace=replace
        )
    show(result)
