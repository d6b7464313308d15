"""Reads one sheet of a workbook: xlsx, xls, xlsb or ods.

The reader holds every cell from A1 to the last row and column in use, and cannot be stopped once it
starts. One stray cell can ask for hundreds of gigabytes, so it runs in a worker with capped memory.
That worker imports this module, which therefore does without polars.
"""

from pathlib import Path

import fastexcel
import pyarrow as pa

from kotokura.etl import limits
from kotokura.etl.workers import call_capped
from kotokura.warehouse import KotokuraError


def read_sheet(data: bytes, path: Path, name: str | None) -> pa.RecordBatch:
    """The cells of the named sheet as text, or else of the only one that is visible and filled."""
    try:
        return call_capped(_read, data, path, name, memory=limits.WORKBOOK_MEMORY)
    except MemoryError as error:
        limit = f"{limits.WORKBOOK_MEMORY:,} bytes of memory for reading a workbook"
        raise _too_large(path, limit) from error


def _read(data: bytes, path: Path, name: str | None) -> pa.RecordBatch:
    try:
        return _only_sheet(fastexcel.read_excel(data), path, name)
    except (KotokuraError, MemoryError):
        raise
    except BaseException as error:  # Some damage makes the reader panic, which is no Exception.
        raise KotokuraError(
            f"{path} is not a whole Excel workbook, or has a password, or a stray cell far from"
            " the table. Save it as .xlsx or CSV."
        ) from error


def _only_sheet(book: fastexcel.ExcelReader, path: Path, name: str | None) -> pa.RecordBatch:
    if name and name not in book.sheet_names:
        raise KotokuraError.unknown(f"sheet in {path} named", name, book.sheet_names)
    cells, filled, hidden = None, [], []
    for each in [name] if name else book.sheet_names:
        sheet = book.load_sheet(each, header_row=None, skip_rows=0, dtypes="string")
        if sheet.width and (name or sheet.visible == "visible"):
            filled.append(each)
            if len(filled) == 1:
                _check_area(path, sheet.height, sheet.width)
                cells = sheet.to_arrow()
        elif sheet.width:
            hidden.append(each)
        # Else it would be held while the next is loaded.
        del sheet
    if cells is None and hidden:
        raise KotokuraError(
            f"{path} has cells only on hidden sheets: {', '.join(hidden)}. Name one with --sheet."
        )
    if cells is None:
        raise KotokuraError(f"{path} is empty.")
    if len(filled) > 1:
        raise KotokuraError(
            f"{path} has the sheets {', '.join(filled)}. Name the one to read with --sheet."
        )
    return cells


def _check_area(path: Path, rows: int, columns: int) -> None:
    if rows * columns > limits.SHEET_CELLS:
        size = f"it has {rows:,} rows of {columns:,} columns"
        raise _too_large(path, f"{limits.SHEET_CELLS:,} cells on a sheet: {size}")


def _too_large(path: Path, limit: str) -> KotokuraError:
    return KotokuraError(
        f"{path} is over the limit of {limit}. Ctrl+End in Excel finds a stray cell far from the"
        " table; a larger table can be saved as CSV."
    )
