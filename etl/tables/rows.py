"""The rows of a table of documents, one by one, so that it may be of any size."""

from collections.abc import Iterator

from kotokura.etl.reading.archives import Content
from kotokura.etl.reading.lines import Lines
from kotokura.etl.tables.delimited import Delimited

Row = tuple[int, list[str]]


def text_rows(lines: Lines, notes: list[str]) -> Iterator[Row]:
    """Each row that is not blank, with its line. `notes` gains the lines that were skipped."""
    table = Delimited(lines, is_prose=True)
    try:
        for block in table.blocks():
            yield from _filled(zip(block.lines.tolist(), block.cells.to_pylist(), strict=True))
    finally:
        notes += table.skipped_notes


def sheet_rows(workbook: Content, sheet: str | None, notes: list[str]) -> Iterator[Row]:
    """As `text_rows`. `notes` gains the cells that hold an error."""
    from kotokura.etl.tables.workbooks import read_sheet

    cells, remarks = read_sheet(workbook.stream, workbook.name, sheet)
    notes += remarks
    for first in range(0, len(cells), 1000):
        columns = [column.fill_null("").to_pylist() for column in cells.slice(first, 1000).columns]
        yield from _filled(enumerate(map(list, zip(*columns, strict=True)), first + 1))


def _filled(rows: Iterator[Row]) -> Iterator[Row]:
    return ((line, cells) for line, cells in rows if any(map(str.strip, cells)))
