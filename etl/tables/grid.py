"""Holds a table's cells in memory, and checks the size limits while they are read."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from kotokura.etl.reading import limits
from kotokura.warehouse import KotokuraError

# Stands for a cell that is written as "NA" with quotation marks. That is how R writes the word NA.
# Without them, it is a missing value.
QUOTED_NA = "\0NA"
CELLS_PER_BLOCK = 250_000
_CHARACTERS_PER_BLOCK = 4_000_000


class Block(NamedTuple):
    """Some rows, each with at least one cell, and the line that each begins on."""

    lines: NDArray[np.intp]
    cells: pa.ListArray


def blocks_of(rows: Iterable[tuple[int, list[str]]]) -> Iterator[Block]:
    """Gathers rows into blocks, for readers that give one line number and row at a time."""
    rows_by_line: dict[int, list[str]] = {}
    cells = 0
    characters = 0
    for line, row in rows:
        rows_by_line[line] = row
        cells += len(row)
        characters += sum(map(len, row))
        if cells >= CELLS_PER_BLOCK or characters >= _CHARACTERS_PER_BLOCK:
            yield _block(rows_by_line)
            rows_by_line = {}
            cells = 0
            characters = 0
    yield _block(rows_by_line)


def _block(rows_by_line: dict[int, list[str]]) -> Block:
    lines = np.array(list(rows_by_line), np.intp)
    return Block(lines, pa.array(list(rows_by_line.values()), pa.list_(pa.large_string())))


@dataclass(frozen=True)
class Grid:
    """A table's cells. Texts repeat often, so a cell is only a code: a 4-byte index into `texts`.

    `rows` has the rows that are not blank. Its columns are `line`, `codes`, and `width`, which is
    the number of cells up to the last filled one. `notes` tell the user how the file was read.
    """

    rows: pl.DataFrame
    texts: pl.Series
    notes: tuple[str, ...] = ()

    def cell(self, place: int) -> pl.Expr:
        """The text in one column, or null where a row is too short to have that column."""
        code = pl.col("codes").list.get(place, null_on_oob=True)
        return code.map_batches(self.texts.gather, pl.String, is_elementwise=True)

    def cells(self, rows: pl.DataFrame) -> list[list[str]]:
        """The texts of these rows."""
        coded_rows = rows["codes"].to_list()
        codes = list(chain.from_iterable(coded_rows))
        text_of = dict(zip(codes, self.texts.gather(codes).to_list(), strict=True))
        return [[text_of[code] for code in row] for row in coded_rows]

    def without(self, rows: pl.DataFrame, cells: list[str]) -> pl.DataFrame:
        """Removes the rows that have exactly these cells."""
        same = rows.filter(self.cell(0) == cells[0])
        same = same.filter(pl.col("codes").list.len() == len(cells))
        for place, text in enumerate(cells):
            if same.is_empty():
                return rows
            same = same.filter(self.cell(place) == text)
        return rows.filter(~pl.col("line").is_in(same["line"].implode()))


def check_size(path: Path, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise KotokuraError(f"{path} is over the limit of {limit:,} {unit}. Split it.")


def check_bytes(path: Path, size: int) -> None:
    check_size(path, size, limits.TABLE_BYTES, "bytes in a table, once decompressed")


def check_shape(path: Path, rows: int, columns: int) -> None:
    check_size(path, rows, limits.TABLE_ROWS, "rows in a table")
    check_size(path, columns, limits.TABLE_COLUMNS, "columns in a table")
    unit = f"cells in a table: it has {rows:,} rows of {columns:,} columns"
    check_size(path, rows * columns, limits.TABLE_CELLS, unit)


class GridBuilder:
    """Builds a `Grid` from blocks of rows. A thread encodes each block while the next is read."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._blocks: list[pl.DataFrame] = []
        self._texts = pl.Series(dtype=pl.String)
        self._rows = 0
        self._cells = 0
        self._bytes = 0
        self._encoder = ThreadPoolExecutor(1)
        self._encoding: Future[None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._encoder.shutdown()
        pa.default_memory_pool().release_unused()

    def add(self, lines: ArrayLike, rows: pa.ListArray) -> None:
        """Adds rows in the order of their lines. Each must have at least one cell."""
        if not len(rows):
            return
        self._count_towards_limits(rows)
        self._wait()
        if pl.thread_pool_size() == 1:
            self._encode(lines, rows)
        else:
            self._encoding = self._encoder.submit(self._encode, lines, rows)

    def add_header(self, cells: list[str]) -> None:
        """Inserts line 1, for a table whose columns are known only after its rows are read."""
        self.add([1], pa.array([cells]))
        self._wait()
        self._blocks.insert(0, self._blocks.pop())

    def _wait(self) -> None:
        if self._encoding:
            self._encoding.result()

    def _encode(self, lines: ArrayLike, rows: pa.ListArray) -> None:
        encoded = rows.flatten().dictionary_encode()
        offsets = rows.offsets.to_numpy()
        texts = pl.Series(encoded.dictionary)
        codes = encoded.indices.to_numpy()
        widths = _widths(texts, codes, offsets)
        # This block's texts go after those of the earlier blocks.
        codes = (codes + len(self._texts)).view(np.uint32)
        block = pl.DataFrame(
            {
                "line": np.asarray(lines, np.uint32),
                "codes": pa.ListArray.from_arrays(offsets, codes),
                "width": widths.astype(np.uint16),
            }
        )
        self._blocks.append(block.filter(pl.col("width") > 0))
        self._texts.append(texts)

    def add_columns(self, first_line: int, frame: pl.DataFrame) -> None:
        """Adds consecutive rows that are given as columns of text."""
        if not frame.width or not frame.height:
            return
        self._refuse_long_rows(first_line, frame)
        columns = [column.to_arrow() for column in frame.rechunk()]
        by_column = pa.concat_arrays(columns).fill_null("")
        row_order = np.arange(len(by_column)).reshape(frame.width, frame.height).T.ravel()
        offsets = np.arange(frame.height + 1) * frame.width
        rows = pa.ListArray.from_arrays(offsets, by_column.take(row_order))
        self.add(first_line + np.arange(frame.height), rows)

    def _refuse_long_rows(self, first_line: int, frame: pl.DataFrame) -> None:
        if frame.estimated_size() <= limits.CHARACTERS:
            return
        sizes = pl.DataFrame([column.str.len_chars() for column in frame]).sum_horizontal()
        if too_long := (sizes > limits.CHARACTERS).arg_true().to_list():
            raise long_row(self._path, first_line + too_long[0])

    def _count_towards_limits(self, rows: pa.ListArray) -> None:
        cells = rows.flatten()
        columns = pc.max(rows.value_lengths()).as_py()
        self._rows += len(rows)
        self._cells += len(cells)
        self._bytes += pc.sum(pc.binary_length(cells)).as_py()
        check_size(self._path, self._rows, limits.TABLE_ROWS, "rows in a table")
        check_size(self._path, columns, limits.TABLE_COLUMNS, "columns in a table")
        check_size(self._path, self._cells, limits.TABLE_CELLS, "cells in a table")
        check_bytes(self._path, self._bytes)

    def finish(self, notes: Iterable[str] = ()) -> Grid:
        self._wait()
        if all(block.is_empty() for block in self._blocks):
            raise KotokuraError(f"{self._path} is empty.")
        return Grid(pl.concat(self._blocks, rechunk=False), self._texts.rechunk(), tuple(notes))


def _widths(
    texts: pl.Series, codes: NDArray[np.int32], offsets: NDArray[np.int32]
) -> NDArray[np.int32]:
    """For each row, the number of cells up to the last filled one. Rows begin at `offsets`."""
    is_filled = texts.str.contains(r"\S").to_numpy()
    if is_filled.all():
        return np.diff(offsets)
    # Cells are numbered from 1 and blank ones get 0, so a row's maximum is its last filled cell.
    cell_numbers = np.where(is_filled[codes], np.arange(1, len(codes) + 1, dtype=np.int32), 0)
    starts = offsets[:-1]
    widths: NDArray[np.int32] = np.maximum.reduceat(cell_numbers, starts) - starts
    return widths.clip(0)


def long_row(path: Path | str, line: int) -> KotokuraError:
    return KotokuraError(
        f"{path}, line {line}: the row is over the limit of {limits.CHARACTERS:,} characters."
    )
