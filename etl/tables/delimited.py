"""Text with commas, tabs, semicolons or spaces between its cells, read a block at a time."""

import csv
from collections.abc import Iterator
from itertools import chain
from pathlib import PurePath

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from kotokura.etl.reading import limits
from kotokura.etl.reading.lines import Lines
from kotokura.etl.tables.dialect import REMARK_SIGNS, dialect_of
from kotokura.etl.tables.grid import QUOTED_NA, Block, blocks_of, long_row
from kotokura.etl.tables.markdown import pipe_rows
from kotokura.warehouse import KotokuraError

_BLOCK = 1_000_000
# Where a quotation mark may be just a character, the search for its mate ends after so many rows.
_ROWS_SEARCHED = 1000
_LINES_NAMED = 5


class Delimited:
    """`is_prose` if the cells are documents: they stay as typed, and may begin like comments."""

    def __init__(self, source: Lines, *, by_spaces: bool = False, is_prose: bool = False) -> None:
        csv.field_size_limit(limits.CHARACTERS)
        self.source, self.is_prose = source, is_prose
        self._start = source.block(_BLOCK)
        self.dialect = dialect_of(self._start, by_spaces=by_spaces)
        self._skipped = 0
        self._first_skipped: list[int] = []

    def blocks(self) -> Iterator[Block]:
        """The rows of all lines but empty ones, comments and fences."""
        text, first = self._start, 1
        if self.dialect.is_markdown:
            lines = chain(text.lstrip("\ufeff").removesuffix("\n").split("\n"), self.source)
            yield from blocks_of(pipe_rows(lines, self.source.name, self.skip))
            return
        if self.dialect.is_stated:
            text, first = text.partition("\n")[2], 2
        is_top = True
        while text:
            block = _Block(text, first, self)
            yield block.rows(is_top=is_top)
            first, is_top = first + block.size, False
            text = block.unused() + self.source.block(_BLOCK)

    def skip(self, line: int) -> None:
        self._skipped += 1
        if self._skipped <= _LINES_NAMED:
            self._first_skipped.append(line)

    @property
    def skipped_notes(self) -> list[str]:
        if not self._skipped:
            return []
        lines = ", ".join(map(str, self._first_skipped))
        if self._skipped > _LINES_NAMED:
            lines += f" and {self._skipped - _LINES_NAMED:,} more"
        name = PurePath(self.source.name).name
        return [f"Skipped as comments or Markdown in {name}: line {lines}."]


def _needless_quotes(delimiter: str) -> str:
    """Matches a line that means the same without its quotation marks, as most of R's do."""
    cell = f'(?:"[^"{delimiter}]*"|[^" {delimiter}][^"{delimiter}]*)'
    if delimiter != " ":
        cell += "?"
    return f"^{cell}(?:[{delimiter}]{cell})*$"


class _Block:
    """Whole lines, split in one go. Only rows whose quotation marks matter need a parser.

    Such a row may run past the block. `size` is how many lines the block's rows take.
    """

    def __init__(self, text: str, first: int, table: Delimited) -> None:
        self._first, self._table = first, table
        self._delimiter = table.dialect.delimiter
        self._lines = self._split(text)
        self._has_quotes = '"' in text
        self._may_have_remarks = any(sign[0] in text for sign in REMARK_SIGNS)
        self._texts: list[str] = []
        self.size = len(self._lines)

    def _split(self, text: str) -> pa.Array:
        if not self._table.is_prose:
            text = text.replace("\0", "")
        whole = pa.array([text.removesuffix("\n")], pa.large_string())
        if not self._table.is_prose and '"NA"' in text:
            whole = pc.replace_substring(whole, '"NA"', f'"{QUOTED_NA}"')
        lines = pc.split_pattern(whole, "\n").values
        if "\ufeff" in text:
            lines = pc.replace_substring_regex(lines, "^\ufeff", "", max_replacements=1)
        return pc.ascii_trim(lines, " ") if self._delimiter == " " else lines

    def unused(self) -> str:
        """Lines read past the block in search of a closing quotation mark, but not needed."""
        return "".join(line + "\n" for line in self._texts[self.size :])

    def rows(self, *, is_top: bool) -> Block:
        lines = self._lines
        is_plain = pc.binary_length(lines).to_numpy() > 0
        remarks = self._remarks(is_top)
        starts, parsed, end = [], [], 0
        for start in sorted(remarks.union(self._hard_lines())):
            if start < end:
                continue
            if start in remarks:
                self._table.skip(self._first + start)
                end = start + 1
            else:
                end, cells = self._parsed(start)
                starts.append(start)
                parsed.append(cells)
            is_plain[start:end] = False
        self.size = max(self.size, end)
        places, lines = np.flatnonzero(is_plain), lines.filter(is_plain)
        if self._has_quotes:
            lines = pc.replace_substring(lines, '"', "")
        rows = pc.split_pattern(lines, self._delimiter)
        if parsed:
            places = np.append(places, starts)
            order = np.argsort(places, kind="stable")
            places = places[order]
            rows = pa.concat_arrays([rows, pa.array(parsed, rows.type)]).take(order)
        return Block(places + self._first, rows)

    def _remarks(self, is_top: bool) -> set[int]:
        """The lines that are comments or fences, unless they turn out to be inside a cell."""
        if not self._may_have_remarks:
            return set()
        texts = pl.Series(self._lines)
        is_marked = texts.str.contains(f"^(?:{'|'.join(REMARK_SIGNS)})")
        marked = zip(is_marked.arg_true(), texts.filter(is_marked), strict=True)
        remarks = {at: line for at, line in marked if self._is_remark(line)}
        if is_top and remarks:
            filled = (texts != "").arg_true()
            first_row = next((at for at in filled if at not in remarks), 0)
            if self._is_header(remarks.get(first_row - 1, ""), texts[first_row]):
                del remarks[first_row - 1]
        return set(remarks)

    def _is_remark(self, line: str) -> bool:
        dialect = self._table.dialect
        if self._table.is_prose:
            return dialect.is_remark(line) and line.count(self._delimiter) + 1 < dialect.width
        # Nobody writes a comment with a tab for each column.
        return dialect.is_remark(line) and not (self._delimiter == "\t" and dialect.fits(line))

    def _is_header(self, remark: str, first_row: str) -> bool:
        """`# cue,response` is. `# By Sato, in May` is not, unless the rows are spaced like it."""
        spaced = self._delimiter + " "
        return self._table.dialect.fits(remark) and (spaced not in remark or spaced in first_row)

    def _hard_lines(self) -> list[int]:
        if not self._has_quotes:
            return []
        texts = pl.Series(self._lines)
        is_easy = texts.str.contains(_needless_quotes(self._delimiter))
        return (texts.str.contains('"', literal=True) & ~is_easy).arg_true().to_list()

    def _parsed(self, start: int) -> tuple[int, list[str]]:
        """The line after the row's last, and its cells."""
        self._texts = self._texts or self._lines.to_pylist()
        reader = csv.reader(
            self._from(start), delimiter=self._delimiter, strict=True, skipinitialspace=True
        )
        try:
            cells = next(reader)
        except csv.Error:
            cells = None
        end = start + reader.line_num
        # With tabs, a quotation mark that does not enclose one cell is just a character.
        if cells is None or (self._delimiter == "\t" and any("\t" in cell for cell in cells)):
            if self._delimiter not in "\t ":
                raise KotokuraError(
                    f"{self._table.source.name}, line {self._first + start}: a quotation mark is"
                    " not closed at the end of its cell. Write a quotation mark inside quotes as"
                    ' "".'
                )
            end, cells = start + 1, self._texts[start].split(self._delimiter)
        if self._table.is_prose:
            return end, cells
        return end, [cell if cell == QUOTED_NA else cell.replace("\0", "") for cell in cells]

    def _from(self, start: int) -> Iterator[str]:
        """The lines that a row which begins at `start` may take."""
        may_be_bare = self._delimiter in "\t "
        at, size, rows = start, 0, 0
        while rows < _ROWS_SEARCHED:
            if at == len(self._texts):
                if not (text := self._table.source.block(_BLOCK // 16 + 1)):
                    return
                self._texts += self._split(text).to_pylist()
            line = self._texts[at]
            size += len(line) + 1
            if size > limits.CHARACTERS + 1:
                if may_be_bare and rows > 1:
                    return
                raise long_row(self._table.source.name, self._first + start)
            yield line + "\n"
            at += 1
            rows += may_be_bare and self._delimiter in line
