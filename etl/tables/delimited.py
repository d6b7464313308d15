"""Reads text with commas, tabs, semicolons or spaces between its cells, a block at a time."""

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

_CHARACTERS_PER_BLOCK = 1_000_000
# Between tabs or spaces, a quotation mark may be an ordinary character. There, the search for the
# closing mark ends after this many rows.
_ROWS_SEARCHED = 1000
_MOST_LINES_LISTED = 5


class Delimited:
    """A text table that is being read.

    With `is_prose`, the cells are documents. They stay as typed, and may begin like comments.
    """

    def __init__(self, source: Lines, *, by_spaces: bool = False, is_prose: bool = False) -> None:
        csv.field_size_limit(limits.CHARACTERS)
        self.source = source
        self.is_prose = is_prose
        self._first_text = source.block(_CHARACTERS_PER_BLOCK)
        self.dialect = dialect_of(self._first_text, by_spaces=by_spaces)
        self._skipped_count = 0
        self._first_skipped: list[int] = []

    def blocks(self) -> Iterator[Block]:
        """All rows, without empty lines, comments and code fences."""
        text = self._first_text
        if self.dialect.is_markdown:
            lines = chain(text.lstrip("\ufeff").removesuffix("\n").split("\n"), self.source)
            yield from blocks_of(pipe_rows(lines, self.source.name, self.skip))
            return
        first_line = 1
        if self.dialect.is_stated:
            _, _, text = text.partition("\n")
            first_line = 2
        is_top = True
        while text:
            block = _TextBlock(text, first_line, self)
            yield block.rows(is_top=is_top)
            is_top = False
            first_line += block.line_count
            text = block.unused_text() + self.source.block(_CHARACTERS_PER_BLOCK)

    def skip(self, line: int) -> None:
        """Records a skipped line for `skipped_notes`."""
        self._skipped_count += 1
        if self._skipped_count <= _MOST_LINES_LISTED:
            self._first_skipped.append(line)

    @property
    def skipped_notes(self) -> list[str]:
        if not self._skipped_count:
            return []
        lines = ", ".join(map(str, self._first_skipped))
        if self._skipped_count > _MOST_LINES_LISTED:
            lines += f" and {self._skipped_count - _MOST_LINES_LISTED:,} more"
        name = PurePath(self.source.name).name
        return [f"Skipped as comments or Markdown in {name}: line {lines}."]


def _needless_quotes(delimiter: str) -> str:
    """A pattern for a line that means the same without its quotation marks, such as `"a","b",1`.

    Most lines that R writes are like that.
    """
    cell = f'(?:"[^"{delimiter}]*"|[^" {delimiter}][^"{delimiter}]*)'
    if delimiter != " ":
        cell += "?"
    return f"^{cell}(?:[{delimiter}]{cell})*$"


class _TextBlock:
    """A run of whole lines. An `index` is a position among them, from 0.

    Most lines are split all at once by Arrow. Only a row whose quotation marks matter goes through
    the slower CSV parser. Such a row may continue past the end of the block, so `line_count` may
    grow when `rows` is called.
    """

    def __init__(self, text: str, first_line: int, table: Delimited) -> None:
        self._first_line = first_line
        self._table = table
        self._delimiter = table.dialect.delimiter
        self._allows_bare_quotes = self._delimiter in ("\t", " ")
        self._lines = self._split_lines(text)
        self._has_quotes = '"' in text
        self._may_have_remarks = any(sign[0] in text for sign in REMARK_SIGNS)
        # The lines as Python strings, and any that were read past the block. Filled on demand.
        self._parser_lines: list[str] = []
        self.line_count = len(self._lines)

    def _split_lines(self, text: str) -> pa.Array:
        if not self._table.is_prose:
            text = text.replace("\0", "")
        whole = pa.array([text.removesuffix("\n")], pa.large_string())
        if not self._table.is_prose and '"NA"' in text:
            whole = pc.replace_substring(whole, '"NA"', f'"{QUOTED_NA}"')
        lines = pc.split_pattern(whole, "\n").values
        if "\ufeff" in text:
            lines = pc.replace_substring_regex(lines, "^\ufeff", "", max_replacements=1)
        return pc.ascii_trim(lines, " ") if self._delimiter == " " else lines

    def unused_text(self) -> str:
        """The lines that were read in search of a closing quotation mark, but were not needed."""
        return "".join(line + "\n" for line in self._parser_lines[self.line_count :])

    def rows(self, *, is_top: bool) -> Block:
        """`is_top` means that this is the file's first block, which may hold the header."""
        is_plain = pc.binary_length(self._lines).to_numpy() > 0
        remarks = self._remarks(is_top)
        parsed_indices = []
        parsed_rows = []
        end = 0
        for start in sorted(remarks.union(self._lines_to_parse())):
            if start < end:
                continue  # This line is inside a quoted cell of the row before.
            if start in remarks:
                self._table.skip(self._first_line + start)
                end = start + 1
            else:
                end, cells = self._parse_row(start)
                parsed_indices.append(start)
                parsed_rows.append(cells)
            is_plain[start:end] = False
        self.line_count = max(self.line_count, end)
        indices = np.flatnonzero(is_plain)
        rows = self._split_cells(self._lines.filter(is_plain))
        if parsed_rows:
            indices = np.append(indices, parsed_indices)
            order = np.argsort(indices, kind="stable")
            indices = indices[order]
            rows = pa.concat_arrays([rows, pa.array(parsed_rows, rows.type)]).take(order)
        return Block(indices + self._first_line, rows)

    def _split_cells(self, plain_lines: pa.Array) -> pa.ListArray:
        if self._has_quotes:
            plain_lines = pc.replace_substring(plain_lines, '"', "")
        return pc.split_pattern(plain_lines, self._delimiter)

    def _remarks(self, is_top: bool) -> set[int]:
        """The lines that look like comments or code fences. Some may be inside a quoted cell."""
        if not self._may_have_remarks:
            return set()
        texts = pl.Series(self._lines)
        is_marked = texts.str.contains(f"^(?:{'|'.join(REMARK_SIGNS)})")
        marked = zip(is_marked.arg_true(), texts.filter(is_marked), strict=True)
        remarks = {index for index, line in marked if self._is_remark(line)}
        if is_top and remarks:
            filled = (texts != "").arg_true()
            first_row = next((index for index in filled if index not in remarks), 0)
            above = first_row - 1
            if above in remarks and self._is_header(texts[above], texts[first_row]):
                remarks.remove(above)
        return remarks

    def _is_remark(self, line: str) -> bool:
        dialect = self._table.dialect
        if not dialect.is_remark(line):
            return False
        if self._table.is_prose:
            cells = line.count(self._delimiter) + 1
            return cells < dialect.width
        has_a_tab_per_column = self._delimiter == "\t" and dialect.fits(line)
        return not has_a_tab_per_column

    def _is_header(self, remark: str, first_row: str) -> bool:
        """Whether the comment above the first row is really the header, as `# cue,response` is.

        `# By Sato, in May` is not a header, unless the first row has spaces after commas too.
        """
        spaced = self._delimiter + " "
        is_spaced_like_prose = spaced in remark and spaced not in first_row
        return self._table.dialect.fits(remark) and not is_spaced_like_prose

    def _lines_to_parse(self) -> list[int]:
        """The lines whose quotation marks matter, such as `"a,b",c`."""
        if not self._has_quotes:
            return []
        texts = pl.Series(self._lines)
        is_plain = texts.str.contains(_needless_quotes(self._delimiter))
        return (texts.str.contains('"', literal=True) & ~is_plain).arg_true().to_list()

    def _parse_row(self, start: int) -> tuple[int, list[str]]:
        """Parses the row at `start`. Returns the index of the line after it, and its cells."""
        if not self._parser_lines:
            self._parser_lines = self._lines.to_pylist()
        reader = csv.reader(
            self._lines_from(start), delimiter=self._delimiter, strict=True, skipinitialspace=True
        )
        try:
            cells = next(reader)
        except csv.Error:
            cells = None
        if cells is not None and not self._has_quoted_tab(cells):
            end = start + reader.line_num
        elif self._allows_bare_quotes:
            # The quotation marks do not enclose one cell, so they are ordinary characters.
            end = start + 1
            cells = self._parser_lines[start].split(self._delimiter)
        else:
            raise KotokuraError(
                f"{self._table.source.name}, line {self._first_line + start}: a quotation mark is"
                ' not closed at the end of its cell. Write a quotation mark inside quotes as "".'
            )
        if self._table.is_prose:
            return end, cells
        return end, [cell if cell == QUOTED_NA else cell.replace("\0", "") for cell in cells]

    def _has_quoted_tab(self, cells: list[str]) -> bool:
        return self._delimiter == "\t" and any("\t" in cell for cell in cells)

    def _lines_from(self, start: int) -> Iterator[str]:
        """The lines from `start` on, for the CSV parser. It reads past the block if need be."""
        index = start
        characters = 0
        rows_searched = 0
        while rows_searched < _ROWS_SEARCHED:
            if index == len(self._parser_lines):
                text = self._table.source.block(_CHARACTERS_PER_BLOCK // 16 + 1)
                if not text:
                    return
                self._parser_lines += self._split_lines(text).to_pylist()
            line = self._parser_lines[index]
            characters += len(line) + 1
            if characters > limits.CHARACTERS + 1:
                if self._allows_bare_quotes and rows_searched > 1:
                    return
                raise long_row(self._table.source.name, self._first_line + start)
            yield line + "\n"
            index += 1
            if self._allows_bare_quotes and self._delimiter in line:
                rows_searched += 1
