"""Text with commas, tabs, semicolons or spaces between its cells, read a block at a time."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kotokura.etl import limits
from kotokura.etl.lines import Lines
from kotokura.etl.tables.grid import GridBuilder, long_row
from kotokura.warehouse import KotokuraError

_BLOCK = 1_000_000
_SAMPLED_LINES = 200
_LINES_IN_A_ROW = 1000


def read_delimited(source: Lines, path: Path, grid: GridBuilder, *, by_spaces: bool) -> str:
    """Fills the grid, and returns the delimiter."""
    csv.field_size_limit(limits.CHARACTERS)
    text = source.block(_BLOCK)
    delimiter = _delimiter(text.replace("\0", ""), by_spaces)
    first = 1
    while text:
        block = _Block(text, first, delimiter, source, path)
        grid.add(*block.rows())
        first += block.size
        text = block.unused() + source.block(_BLOCK)
    return delimiter


def _delimiter(text: str, by_spaces: bool) -> str:
    """The sign that most lines have outside quotes. A space counts only if all lines agree."""
    head = re.sub(r'(?m)(?:^|(?<=[,;\t]))"(?:[^"\t]|"")*"(?=[,;\t]|$)', "q", text[:100_000])
    lines = [line.strip(" ") for line in head.split("\n")[:_SAMPLED_LINES] if line.strip()]
    counts = {sign: sum(sign in line for line in lines) for sign in "\t;,"}
    best = max(counts, key=counts.__getitem__)
    spaces = {line.count(" ") * by_spaces for line in lines[:-1] or lines}
    return " " if 2 * counts[best] < len(lines) and len(spaces) == 1 and 0 not in spaces else best


def _needless_quotes(delimiter: str) -> str:
    """Matches a line that means the same without its quotation marks, as most of R's do."""
    cell = f'(?:"[^"{delimiter}]*"|[^" {delimiter}][^"{delimiter}]*)'
    if delimiter != " ":
        cell += "?"
    return f"^{cell}(?:{delimiter}{cell})*$"


class _Block:
    """Whole lines, split in one go. Only rows whose quotation marks matter need a parser.

    Such a row may run past the block. `size` is how many lines the block's rows take.
    """

    def __init__(self, text: str, first: int, delimiter: str, source: Lines, path: Path) -> None:
        self._first, self._delimiter, self._source, self._path = first, delimiter, source, path
        self._lines = self._split(text)
        self._has_quotes = '"' in text
        self._following: list[str] = []
        self.size = len(self._lines)

    def _split(self, text: str) -> pa.Array:
        whole = pa.array([text.replace("\0", "").removesuffix("\n")], pa.large_string())
        lines = pc.split_pattern(whole, "\n").values
        if "\ufeff" in text:
            lines = pc.replace_substring_regex(lines, "^\ufeff", "", max_replacements=1)
        return pc.ascii_trim(lines, " ") if self._delimiter == " " else lines

    def unused(self) -> str:
        """Lines read past the block in search of a closing quotation mark that never came."""
        return "".join(line + "\n" for line in self._following[self.size - len(self._lines) :])

    def rows(self) -> tuple[NDArray[np.intp], pa.ListArray]:
        """The line numbers and the cells of all rows but empty lines."""
        lines = self._lines
        is_plain = pc.binary_length(lines).to_numpy() > 0
        starts, parsed = [], []
        if self._has_quotes:
            texts = pl.Series(lines)
            is_easy = texts.str.contains(_needless_quotes(self._delimiter))
            is_hard = texts.str.contains('"', literal=True) & ~is_easy
            for start, end, cells in self._parsed(is_hard.arg_true().to_list()):
                starts.append(start)
                parsed.append(cells)
                is_plain[start:end] = False
                self.size = max(self.size, end)
            lines = pc.replace_substring(lines, '"', "")
        places = np.flatnonzero(is_plain)
        rows = pc.split_pattern(lines.filter(is_plain), self._delimiter)
        if parsed:
            places = np.append(places, starts)
            order = np.argsort(places, kind="stable")
            places = places[order]
            rows = pa.concat_arrays([rows, pa.array(parsed, rows.type)]).take(order)
        return places + self._first, rows

    def _parsed(self, starts: list[int]) -> Iterator[tuple[int, int, list[str]]]:
        """Each row's first line, the line after its last, and its cells."""
        lines: list[str] = self._lines.to_pylist() if starts else []
        end = 0
        for start in starts:
            if start < end:
                continue
            reader = csv.reader(
                self._from(start, lines),
                delimiter=self._delimiter,
                strict=True,
                skipinitialspace=True,
            )
            try:
                cells = next(reader)
            except csv.Error:
                cells = None
            # With tabs, a quotation mark that does not enclose one cell is just a character.
            if cells is None or (self._delimiter == "\t" and any("\t" in cell for cell in cells)):
                if self._delimiter not in "\t ":
                    raise KotokuraError(
                        f"{self._path}, line {self._first + start}: a quotation mark is not closed"
                        ' at the end of its cell. Write a quotation mark inside quotes as "".'
                    )
                yield start, start + 1, lines[start].split(self._delimiter)
            else:
                end = start + reader.line_num
                yield start, end, cells

    def _from(self, start: int, lines: list[str]) -> Iterator[str]:
        """The lines that a row which begins at `start` may take."""
        size = 0
        for at in range(start, start + _LINES_IN_A_ROW):
            if at == len(lines):
                if not (text := self._source.block(1)):
                    return
                more = self._split(text).to_pylist()
                lines += more
                self._following += more
            size += len(lines[at]) + 1
            if size > limits.CHARACTERS + 1:
                raise long_row(self._path, self._first + start)
            yield lines[at] + "\n"
