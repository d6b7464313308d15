"""Reads one sheet of an Excel workbook."""

import io
import zipfile
from pathlib import Path

import polars as pl

from kotokura.etl.tables.grid import GridBuilder, check_shape
from kotokura.etl.tables.xlsx_size import check_xlsx
from kotokura.warehouse import KotokuraError

_CELLS_PER_BLOCK = 250_000


def read_workbook(data: bytes, path: Path, sheet: str | None, grid: GridBuilder) -> None:
    import fastexcel

    try:
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                check_xlsx(archive, path)
        frame = _sheet(data, path, sheet)
    except (fastexcel.FastExcelError, zipfile.BadZipFile) as error:
        raise KotokuraError(
            f"{path} is not a whole Excel workbook, or has a password. Save it as .xlsx or CSV."
        ) from error
    rows = _CELLS_PER_BLOCK // max(frame.width, 1)
    for first in range(0, frame.height, rows):
        grid.add_columns(first + 1, frame.slice(first, rows))


def _sheet(data: bytes, path: Path, name: str | None) -> pl.DataFrame:
    import fastexcel

    book = fastexcel.read_excel(data)
    if name and name not in book.sheet_names:
        raise KotokuraError.unknown(f"sheet in {path} named", name, book.sheet_names)
    frame, filled = pl.DataFrame(), []
    for each in [name] if name else book.sheet_names:
        sheet = book.load_sheet(each, header_row=None, skip_rows=0, dtypes="string")
        if sheet.width and (name or sheet.visible == "visible"):
            filled.append(each)
            if len(filled) == 1:
                check_shape(path, sheet.height, sheet.width)
                frame = sheet.to_polars()
        # Else it would be held while the next is loaded.
        del sheet
    if len(filled) > 1:
        raise KotokuraError(
            f"{path} has the sheets {', '.join(filled)}. Name the one to read with --sheet."
        )
    return frame
