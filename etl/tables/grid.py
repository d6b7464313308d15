"""A table's cells in memory, kept within the limits as they come in."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from kotokura.etl.reading import limits
from kotokura.warehouse import KotokuraError

# A cell written as "NA" in quotes. R writes the word so, and a missing value without them.
QUOTED_NA = "\0NA"
CELLS_PER_BLOCK = 250_000
_CHARACTERS_PER_BLOCK = 4_000_000


class Block(NamedTuple):
    """Rows of one cell or more, and the line that each begins on."""

    lines: NDArray[np.intp]
    cells: pa.ListArray


def blocks_of(rows: Iterable[tuple[int, list[str]]]) -> Iterator[Block]:
    """For readers that give one numbered row at a time."""
    held: dict[int, list[str]] = {}
    cells = characters = 0

    def block() -> Block:
        texts = pa.array(list(held.values()), pa.list_(pa.large_string()))
        return Block(np.array(list(held), np.intp), texts)

    for line, row in rows:
        held[line] = row
        cells += len(row)
        characters += sum(map(len, row))
        if cells >= CELLS_PER_BLOCK or characters >= _CHARACTERS_PER_BLOCK:
            yield block()
            held, cells, characters = {}, 0, 0
    yield block()


@dataclass(frozen=True)
class Grid:
    """Tables repeat themselves, so a cell is four bytes: a place in `texts`.

    `rows` are those that are not blank: `line`, `codes`, and `width` up to the last filled cell.
    `notes` tell the user how the file was read.
    """

    rows: pl.DataFrame
    texts: pl.Series
    notes: tuple[str, ...] = ()

    def cell(self, place: int) -> pl.Expr:
        """Null where the row is shorter."""
        code = pl.col("codes").list.get(place, null_on_oob=True)
        return code.map_batches(self.texts.gather, pl.String, is_elementwise=True)

    def cells(self, rows: pl.DataFrame) -> list[list[str]]:
        codes = rows["codes"].to_list()
        texts = iter(self.texts.gather([code for row in codes for code in row]).to_list())
        return [[next(texts) for _ in row] for row in codes]

    def without(self, rows: pl.DataFrame, cells: list[str]) -> pl.DataFrame:
        """The rows that differ from `cells`."""
        same = rows.filter(self.cell(0) == cells[0]).filter(
            pl.col("codes").list.len() == len(cells)
        )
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
    """Takes a table a block of rows at a time, and codes each block while the next is read."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._blocks: list[pl.DataFrame] = []
        self._texts = pl.Series(dtype=pl.String)
        self._rows = self._cells = self._bytes = 0
        self._coder = ThreadPoolExecutor(1)
        self._coding: Future[None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._coder.shutdown()
        pa.default_memory_pool().release_unused()

    def add(self, lines: ArrayLike, rows: pa.ListArray) -> None:
        """Rows of one cell or more, in the order of their lines."""
        if not len(rows):
            return
        self._count(rows.flatten(), len(rows), pc.max(rows.value_lengths()).as_py())
        self._wait()
        if pl.thread_pool_size() == 1:
            self._code(lines, rows)
        else:
            self._coding = self._coder.submit(self._code, lines, rows)

    def add_header(self, cells: list[str]) -> None:
        """Line 1, for a table whose columns are known only once its rows are in."""
        self.add([1], pa.array([cells]))
        self._wait()
        self._blocks.insert(0, self._blocks.pop())

    def _wait(self) -> None:
        if self._coding:
            self._coding.result()

    def _code(self, lines: ArrayLike, rows: pa.ListArray) -> None:
        encoded, offsets = rows.flatten().dictionary_encode(), rows.offsets.to_numpy()
        texts, codes = pl.Series(encoded.dictionary), encoded.indices.to_numpy()
        widths = np.diff(offsets)
        if not (is_filled := texts.str.contains(r"\S").to_numpy()).all():
            places = np.arange(1, len(codes) + 1, dtype=np.int32) * is_filled[codes]
            widths = np.maximum.reduceat(places, offsets[:-1]) - offsets[:-1]
        codes = (codes + len(self._texts)).view(np.uint32)
        block = pl.DataFrame(
            {
                "line": np.asarray(lines, np.uint32),
                "codes": pa.ListArray.from_arrays(offsets, codes),
                "width": widths.clip(0).astype(np.uint16),
            }
        )
        self._blocks.append(block.filter(pl.col("width") > 0))
        self._texts.append(texts)

    def add_columns(self, first_line: int, frame: pl.DataFrame) -> None:
        """Rows that follow each other, as columns of text."""
        if not frame.width or not frame.height:
            return
        self._refuse_long_rows(first_line, frame)
        by_column = pa.concat_arrays([each.to_arrow() for each in frame.rechunk()]).fill_null("")
        order = np.arange(len(by_column)).reshape(frame.width, frame.height).T.ravel()
        offsets = np.arange(frame.height + 1) * frame.width
        rows = pa.ListArray.from_arrays(offsets, by_column.take(order))
        self.add(first_line + np.arange(frame.height), rows)

    def _refuse_long_rows(self, first_line: int, frame: pl.DataFrame) -> None:
        if frame.estimated_size() <= limits.CHARACTERS:
            return
        sizes = pl.DataFrame([column.str.len_chars() for column in frame]).sum_horizontal()
        if too_long := (sizes > limits.CHARACTERS).arg_true().to_list():
            raise long_row(self._path, first_line + too_long[0])

    def _count(self, cells: pa.Array, rows: int, columns: int) -> None:
        self._rows += rows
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


def long_row(path: Path | str, line: int) -> KotokuraError:
    return KotokuraError(
        f"{path}, line {line}: the row is over the limit of {limits.CHARACTERS:,} characters."
    )
