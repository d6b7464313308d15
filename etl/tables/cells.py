"""Reads any table file as numbered rows of text cells. No value is interpreted here."""

import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import polars as pl
import pyarrow as pa

from kotokura.etl.reading import files, limits
from kotokura.etl.reading.lines import Lines
from kotokura.etl.reading.records import is_json, records
from kotokura.etl.tables.delimited import Delimited
from kotokura.etl.tables.grid import (
    CELLS_PER_BLOCK,
    Grid,
    GridBuilder,
    blocks_of,
    check_bytes,
    check_shape,
)
from kotokura.etl.tables.settings import TableSettings
from kotokura.warehouse import KotokuraError


def read_cells(path: Path, settings: TableSettings, *, by_spaces: bool) -> tuple[Grid, str]:
    """The file's cells and its delimiter, which is empty unless the file is delimited text.

    With `by_spaces`, a row is known to have several cells, so a space may be the delimiter.
    """
    with files.content(path) as content, GridBuilder(path) as grid:
        if content.kind == "document":
            raise KotokuraError(f"{path} is a document, not a table. Save its table as CSV.")
        stream = _within_size_limit(content.stream, path)
        if content.kind == "workbook":
            return _read_workbook(stream, path, settings.sheet, grid), ""
        if content.kind == "parquet":
            _read_parquet(stream, path, grid)
            return grid.finish(), ""
        lines = Lines(stream, str(path), settings.encoding)
        if is_json(lines.head):
            return _read_json(lines, grid), ""
        table = Delimited(lines, by_spaces=by_spaces)
        for block in table.blocks():
            grid.add(block.lines, block.cells)
        return grid.finish(lines.notes + table.skipped_notes), table.dialect.delimiter


def _within_size_limit(stream: BinaryIO, path: Path) -> BinaryIO:
    """Refuses a file with too many bytes before any row is read. Returns a seekable stream."""
    if not stream.seekable():
        stream = io.BytesIO(stream.read(limits.TABLE_BYTES + 1))
    size = stream.seek(0, io.SEEK_END)
    check_bytes(path, size)
    stream.seek(0)
    return stream


def _read_workbook(stream: BinaryIO, path: Path, sheet: str | None, grid: GridBuilder) -> Grid:
    from kotokura.etl.tables.workbooks import read_sheet

    cells, notes = read_sheet(stream, str(path), sheet)
    frame = pl.DataFrame(cells)
    check_shape(path, frame.height, frame.width)
    rows_per_block = CELLS_PER_BLOCK // frame.width
    for first in range(0, frame.height, rows_per_block):
        grid.add_columns(first + 1, frame.slice(first, rows_per_block))
    return grid.finish(notes)


def _read_json(lines: Lines, grid: GridBuilder) -> Grid:
    """The keys become the header, on line 1. The objects count as lines 2, 3 and so on."""
    places: dict[str, int] = {}

    def rows() -> Iterator[tuple[int, list[str]]]:
        for line, (_, record) in enumerate(records(lines), 2):
            for key in record:
                places.setdefault(key, len(places))
            cells = [_json_cell(record.get(key)) for key in places]
            yield line, cells or [""]  # The grid needs at least one cell in a row.

    try:
        for block in blocks_of(rows()):
            grid.add(block.lines, block.cells)
        grid.add_header(list(places) or [""])
    except UnicodeEncodeError as error:
        raise KotokuraError(f"{lines.name} holds half a character: {error.object!r:.60}") from error
    return grid.finish(lines.notes)


def _json_cell(value: object) -> str:
    if isinstance(value, str):
        return value.replace("\0", "")
    return "" if value is None else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _read_parquet(stream: BinaryIO, path: Path, grid: GridBuilder) -> None:
    from kotokura.etl.reading.parquet import ParquetReader

    try:
        file = ParquetReader(stream, str(path))
        names = [field.name for field in file.schema if not pa.types.is_nested(field.type)]
        check_shape(path, file.rows, len(names))
        if not names:
            return
        grid.add([1], pa.array([names]))
        line = 2
        for batch in file.batches(names):
            grid.add_columns(line, pl.DataFrame(batch).cast(pl.String))
            line += len(batch)
    except (pa.ArrowException, pl.exceptions.PolarsError) as error:
        raise KotokuraError(f"{path} is not a whole Parquet table: {error}") from error
