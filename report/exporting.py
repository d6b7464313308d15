"""Chooses what an export writes, by the ending of its destination."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from kotokura.warehouse import KotokuraError, Warehouse, catalogue
from kotokura.warehouse.advice import help_for
from kotokura.warehouse.catalogue import Filters

FolderFormat = Literal["csv", "parquet", "svg", "png", "pdf"]

_FIGURES = ("svg", "png", "pdf")
_VECTORS = ("vec", "txt", "bin")


def export(
    warehouse: Warehouse,
    names: Sequence[str],
    to: Path,
    filters: Filters,
    *,
    folder_format: FolderFormat,
    verbatim: bool,
    replace: bool,
) -> list[str]:
    """Returns notes for the user. Each writer is imported only if it is needed."""
    ending = _ending(to)
    form = ending or folder_format
    if form == "html":
        from kotokura.report.page.writing import export_page

        if names:
            raise KotokuraError("The report shows all results. Leave the names out.")
        notes = export_page(warehouse, to, filters, replace=replace)
    elif form in _FIGURES:
        from kotokura.report.figures.files import export_figures

        of_folder = None if ending else folder_format
        notes = export_figures(warehouse, names, to, filters, of_folder, replace=replace)
    elif form in _VECTORS:
        from kotokura.etl.vectors.export import export_vectors

        notes = export_vectors(warehouse, _model(names, filters), to, replace=replace)
    elif form == "xlsx":
        from kotokura.report.matrix_sheet import add_matrices
        from kotokura.warehouse.export import export_workbook

        matrices = None if names else partial(add_matrices, warehouse, filters)
        notes = export_workbook(warehouse, names, to, filters, replace=replace, add_sheets=matrices)
    elif form in ("csv", "parquet"):
        from kotokura.warehouse.export import export_files

        is_parquet = form == "parquet"
        notes = export_files(
            warehouse, names, to, filters, parquet=is_parquet, verbatim=verbatim, replace=replace
        )
    else:
        raise KotokuraError(f"There is no format .{ending}. See {help_for('export')}.")
    if notice := catalogue.generated_notice(warehouse, filters.study):
        notes.append(notice)
    return notes


def _ending(to: Path) -> str | None:
    """None for a folder. A name such as `results.2024`, with digits at its end, is a folder's."""
    ending = to.suffix.lower().removeprefix(".")
    return ending if ending.isalpha() and not to.is_dir() else None


def _model(names: Sequence[str], filters: Filters) -> str | None:
    """A model is named by the filter, or as the thing to export. `vectors` names the table."""
    if filters.model:
        return filters.model
    return next((name for name in names if name != "vectors"), None)
