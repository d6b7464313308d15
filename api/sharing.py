"""Writing results to files."""

from kotokura.api.calls import public
from kotokura.api.values import Names, StrPath, as_choice, as_path
from kotokura.report import exporting
from kotokura.report.exporting import FolderFormat
from kotokura.report.results import Result
from kotokura.warehouse import Warehouse
from kotokura.warehouse.catalogue import Filters


@public
def export(
    warehouse: Warehouse,
    names: Names | None = None,
    *,
    to: StrPath,
    format: FolderFormat = "csv",
    model: str | None = None,
    pair_set: str | None = None,
    method: str | None = None,
    study: str | None = None,
    relation: str | None = None,
    verbatim: bool = False,
    replace: bool = False,
) -> Result:
    """Write tables, figures, the illustrated report or vectors. With no `names`, all results.

    `to` is a folder, which gets a file per name in that `format`, or a file. A file may end in
    .csv, .parquet, .xlsx, .html (the report), .svg, .png or .pdf (one figure), or .vec, .txt or
    .bin (a model).

    In CSV, text that a spreadsheet would run as a formula gets an apostrophe, unless `verbatim`.
    Only an untouched earlier export is written over, unless `replace`.
    """
    notes = exporting.export(
        warehouse,
        as_choice("names", names),
        as_path(to),
        Filters(model, pair_set, method, study, relation),
        folder_format=format,
        verbatim=verbatim,
        replace=replace,
    )
    return Result(notes=notes)
