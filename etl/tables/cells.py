"""Any table file as numbered rows of text cells. No value is interpreted here."""

import io
from pathlib import Path
from typing import BinaryIO

import polars as pl
import pyarrow as pa

from kotokura.etl import files, limits
from kotokura.etl.lines import Lines
from kotokura.etl.tables.delimited import read_delimited
from kotokura.etl.tables.grid import Grid, GridBuilder, check_bytes, check_shape
from kotokura.etl.tables.settings import TableSettings
from kotokura.warehouse import KotokuraError

_CELLS_PER_BLOCK = 250_000


def read_cells(path: Path, settings: TableSettings, *, by_spaces: bool) -> tuple[Grid, str]:
    """The cells, and the delimiter if there is one."""
    delimiter = ""
    with files.opened(path) as stream, GridBuilder(path) as grid:
        stream = _measured(stream, path)
        start = stream.read(4)
        stream.seek(0)
        if start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
            _read_workbook(stream, path, settings.sheet, grid)
        elif start == b"PAR1":
            _read_parquet(stream, path, grid)
        else:
            lines = Lines(stream, str(path), settings.encoding)
            delimiter = read_delimited(lines, path, grid, by_spaces=by_spaces)
        return grid.finish(), delimiter


def _measured(stream: BinaryIO, path: Path) -> BinaryIO:
    """A file with too many bytes is refused before any row is read."""
    if files.plain_name(path.name).name != path.name:
        stream = io.BytesIO(stream.read(limits.TABLE_BYTES + 1))
    check_bytes(path, stream.seek(0, io.SEEK_END))
    stream.seek(0)
    return stream


def _read_workbook(stream: BinaryIO, path: Path, sheet: str | None, grid: GridBuilder) -> None:
    from kotokura.etl.tables.workbooks import read_sheet

    frame = pl.DataFrame(read_sheet(stream.read(), path, sheet))
    check_shape(path, frame.height, frame.width)
    rows = _CELLS_PER_BLOCK // frame.width
    for first in range(0, frame.height, rows):
        grid.add_columns(first + 1, frame.slice(first, rows))


def _read_parquet(stream: BinaryIO, path: Path, grid: GridBuilder) -> None:
    from kotokura.etl.parquet import ParquetReader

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
