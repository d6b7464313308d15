"""Writes an Excel workbook in which all text stays text."""

from __future__ import annotations

import io
import math
import tempfile
import traceback
from collections.abc import Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import xlsxwriter

from kotokura.warehouse.errors import KotokuraError

# Excel's limits.
ROWS = 1_048_576
_CELL_CHARACTERS = 32_767
_NAME_CHARACTERS = 31


class Workbook:
    def __init__(self, path: Path) -> None:
        """`path` is a draft, so whatever a kill leaves beside it is cleared with it."""
        # xlsxwriter tidies up only when all goes well, so it gets a folder and a buffer of ours.
        self._path, self._packed = path, io.BytesIO()
        self._folder = tempfile.TemporaryDirectory(dir=path.parent, ignore_cleanup_errors=True)
        options = {"constant_memory": True, "tmpdir": self._folder.name}
        self.book = xlsxwriter.Workbook(self._packed, options)
        # A fixed date, so that the same rows give the same bytes.
        self.book.set_properties({"created": datetime(2000, 1, 1)})
        self.bold = self.book.add_format({"bold": True})
        self._names: set[str] = set()

    def __enter__(self) -> Workbook:
        return self

    def __exit__(self, *_: object) -> None:
        with self._folder:
            try:
                self.book.close()
            except xlsxwriter.exceptions.FileCreateError as error:
                # Lets go of xlsxwriter's half-written archive while its buffer is still open.
                traceback.clear_frames(error.args[0].__traceback__)
                raise error.args[0] from None
        self._path.write_bytes(self._packed.getvalue())

    def sheet(self, name: str) -> Any:
        """Add a sheet. Its name is changed or cut where Excel would refuse it."""
        title = "".join("_" if sign in "[]:*?/\\'" else sign for sign in name)[:_NAME_CHARACTERS]
        if title.lower() in self._names:
            title = f"{title[:-4]}~{len(self._names)}"
        self._names.add(title.lower())
        return self.book.add_worksheet(title)

    def table(
        self,
        name: str,
        header: Sequence[str],
        rows: Iterable[Sequence[object]],
        above: Sequence[str] = (),
        *,
        as_text: bool = False,
    ) -> None:
        """`above` are lines before the header. With `as_text`, Excel keeps 007 as it is typed."""
        sheet = self.sheet(name)
        style = self.book.add_format({"num_format": "@"}) if as_text else None
        for column, title in enumerate(header):
            sheet.set_column(column, column, max(len(title) + 2, 14), style)
        for row, line in enumerate(above):
            sheet.write_string(row, 0, line)
        sheet.freeze_panes(len(above) + 1, 0)
        for column, title in enumerate(header):
            sheet.write_string(len(above), column, title, self.bold)
        for row, values in enumerate(rows, len(above) + 1):
            if row >= ROWS:
                raise too_long(name)
            for column, value in enumerate(values):
                _write(sheet, row, column, value)


def too_long(name: str) -> KotokuraError:
    return KotokuraError(
        f"{name} has more rows than the {ROWS - 1:,} that fit on a sheet. Write CSV or Parquet"
        " files to a folder instead, or choose fewer rows."
    )


def _write(sheet: Any, row: int, column: int, value: object) -> None:
    if value is None or value == "":
        return
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, int | float | Decimal) and math.isfinite(value):
        sheet.write_number(row, column, value)
    else:
        text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        if len(text) > _CELL_CHARACTERS:
            raise KotokuraError(
                f"{sheet.name} has a cell of {len(text):,} characters, and Excel allows"
                f" {_CELL_CHARACTERS:,}. Write CSV or Parquet files to a folder instead."
            )
        sheet.write_string(row, column, text)
