"""The `export` command."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from kotokura.cli import options
from kotokura.cli.bundles import bundled
from kotokura.cli.commands.reading import complete_name
from kotokura.cli.groups import app
from kotokura.cli.messages import note
from kotokura.cli.options import Target, Verbatim
from kotokura.warehouse import KotokuraError, catalogue
from kotokura.warehouse.catalogue import Filters
from kotokura.warehouse.export import export_files, export_workbook

FolderFormat = Literal["csv", "parquet", "svg", "png", "pdf"]

_FIGURES = ("svg", "png", "pdf")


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
    form: Annotated[
        FolderFormat, typer.Option("--format", help="The format of the files in a folder.")
    ] = "csv",
    filters: Filters,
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
    ending = "" if to.is_dir() else to.suffix.lower().lstrip(".")
    names = names or []
    with target.read() as warehouse:
        if ending == "html":
            from kotokura.cli.page.page import export_page

            if names:
                raise KotokuraError("The report shows all results. Leave the names out.")
            notes = export_page(warehouse, to, filters, replace=replace)
        elif ending in _FIGURES or (form in _FIGURES and not ending.isalpha()):
            from kotokura.cli.page.figures import export_figures

            notes = export_figures(
                warehouse, names, to, filters, None if ending in _FIGURES else form, replace=replace
            )
        elif ending in ("vec", "txt", "bin"):
            from kotokura.etl.vectors.export import export_vectors

            models = [name for name in names if name != "vectors"]
            notes = export_vectors(
                warehouse, filters.model or next(iter(models), None), to, replace=replace
            )
        elif ending == "xlsx":
            notes = export_workbook(warehouse, names, to, filters, replace=replace)
        elif ending in ("csv", "parquet") or not ending.isalpha():
            notes = export_files(
                warehouse,
                names,
                to,
                filters,
                parquet=form == "parquet",
                verbatim=verbatim,
                replace=replace,
            )
        else:
            raise KotokuraError(f"There is no format .{ending}. See `kotokura export --help`.")
        for line in filter(None, [*notes, catalogue.generated_notice(warehouse, filters.study)]):
            note(line)
