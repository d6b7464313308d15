"""Reads a table of documents row by row, so that it may be of any size."""

from collections.abc import Iterator

from kotokura.etl.reading.archives import Content
from kotokura.etl.reading.lines import Lines
from kotokura.etl.tables.delimited import Delimited

# A line number, and the cells of the row that begins on that line.
Row = tuple[int, list[str]]

_ROWS_PER_BLOCK = 1000


def text_rows(lines: Lines, notes: list[str]) -> Iterator[Row]:
    """The rows of delimited text that are not blank. Skipped lines are reported in `notes`."""
    table = Delimited(lines, is_prose=True)
    try:
        for block in table.blocks():
            rows = zip(block.lines.tolist(), block.cells.to_pylist(), strict=True)
            yield from _without_blanks(rows)
    finally:
        notes.extend(table.skipped_notes)


def sheet_rows(workbook: Content, sheet: str | None, notes: list[str]) -> Iterator[Row]:
    """The rows of a sheet that are not blank. Cells that hold an error are reported in `notes`."""
    from kotokura.etl.tables.workbooks import read_sheet

    cells, sheet_notes = read_sheet(workbook.stream, workbook.name, sheet)
    notes.extend(sheet_notes)
    for first in range(0, len(cells), _ROWS_PER_BLOCK):
        block = cells.slice(first, _ROWS_PER_BLOCK)
        columns = [column.fill_null("").to_pylist() for column in block.columns]
        rows = map(list, zip(*columns, strict=True))
        yield from _without_blanks(enumerate(rows, first + 1))


def _without_blanks(rows: Iterator[Row]) -> Iterator[Row]:
    return ((line, cells) for line, cells in rows if any(map(str.strip, cells)))
