"""Reads one sheet of a workbook: xlsx, xls, xlsb or ods.

The reader holds every cell from A1 to the last row and column in use, and cannot be stopped once it
starts. One stray cell can ask for hundreds of gigabytes, so it runs in a worker with capped memory.
That worker imports this module, so this module must not import polars.
"""

from pathlib import PurePath
from typing import BinaryIO, NamedTuple

import fastexcel
import pyarrow as pa

from kotokura.etl.reading import limits
from kotokura.etl.running.workers import call_capped
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.advice import option_name


class Sheet(NamedTuple):
    cells: pa.RecordBatch
    notes: list[str]


def read_sheet(stream: BinaryIO, path: str, name: str | None) -> Sheet:
    """The cells of a sheet, as text. Without a `name`, just one sheet may be visible and filled."""
    data = stream.read(limits.TABLE_BYTES + 1)
    if len(data) > limits.TABLE_BYTES:
        raise _too_large(path, f"{limits.TABLE_BYTES:,} bytes in a workbook")
    try:
        return call_capped(_read, data, path, name, memory=limits.WORKBOOK_MEMORY)
    except MemoryError as error:
        limit = f"{limits.WORKBOOK_MEMORY:,} bytes of memory for reading a workbook"
        raise _too_large(path, limit) from error


def _read(data: bytes, path: str, name: str | None) -> Sheet:
    try:
        return _only_sheet(fastexcel.read_excel(data), path, name)
    except (KotokuraError, MemoryError):
        raise
    except BaseException as error:  # A damaged file can cause a Rust panic, not an Exception.
        raise KotokuraError(
            f"{path} is not a whole Excel workbook, or has a password, or a stray cell far from"
            " the table. Save it as .xlsx or CSV."
        ) from error


def _only_sheet(book: fastexcel.ExcelReader, path: str, name: str | None) -> Sheet:
    if name and name not in book.sheet_names:
        raise KotokuraError.unknown(f"sheet in {path} named", name, book.sheet_names)
    cells = None
    filled = []
    hidden = []
    candidates = [name] if name else book.sheet_names
    for candidate in candidates:
        sheet = book.load_sheet(candidate, header_row=None, skip_rows=0, dtypes="string")
        if sheet.width and (name or sheet.visible == "visible"):
            filled.append(candidate)
            if len(filled) == 1:
                _check_area(path, sheet.height, sheet.width)
                cells = _cells(sheet, path)
        elif sheet.width:
            hidden.append(candidate)
        # This frees the sheet's memory before the next one is loaded.
        del sheet
    if cells is None and hidden:
        raise KotokuraError(
            f"{path} has cells only on hidden sheets: {', '.join(hidden)}. Name one with"
            f" {option_name('sheet')}."
        )
    if cells is None:
        raise KotokuraError(f"{path} is empty.")
    if len(filled) > 1:
        raise KotokuraError(
            f"{path} has the sheets {', '.join(filled)}. Name the one to read with"
            f" {option_name('sheet')}."
        )
    return cells


def _cells(sheet: fastexcel.ExcelSheet, path: str) -> Sheet:
    cells, failed = sheet.to_arrow_with_errors()
    if not failed:
        return Sheet(cells, [])
    rows = [error.position[0] + 1 for error in failed.errors]
    note = (
        f"Cells in {PurePath(path).name} that hold an error such as #N/A were read as blank:"
        f" {len(rows):,}, first on line {min(rows)}."
    )
    return Sheet(cells, [note])


def _check_area(path: str, rows: int, columns: int) -> None:
    if rows * columns > limits.SHEET_CELLS:
        size = f"it has {rows:,} rows of {columns:,} columns"
        raise _too_large(path, f"{limits.SHEET_CELLS:,} cells on a sheet: {size}")


def _too_large(path: str, limit: str) -> KotokuraError:
    return KotokuraError(
        f"{path} is over the limit of {limit}. Ctrl+End in Excel finds a stray cell far from the"
        " table; a larger table can be saved as CSV."
    )
