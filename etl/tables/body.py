"""The rows of a table: access to their cells, and notes and errors that give line numbers.

A `place` is the index of a column, from 0.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from kotokura.etl.tables.grid import QUOTED_NA, Grid
from kotokura.etl.tables.numbers import NUMERIC_ROLES, parse_number
from kotokura.warehouse import KotokuraError, formulas

# How R, Excel and MATLAB write a missing value.
_MISSING = ["NA", "#N/A", "NaN"]
_SEPARATOR = r"^\s*(?:[*＊※☆★]|[-=_~─━ー－＝・]{2})[-=_~─━ー－＝・*＊※☆★\s]*$"
_DITTO = r"^\s*〃\s*$"
_REMARK = r"^\s*(?:[#＃]\s|//|※|```)"
_VISIBLE_CHARACTER = r"[^\s\u200b\u2060\ufeff]"


def _as_typed(texts: pl.Series) -> pl.Series:
    """Removes the apostrophe that guards an exported formula, and makes blank texts null."""
    if texts.str.starts_with("'").any():
        texts = texts.str.replace(formulas.GUARDED, "$1")
    is_filled = texts.str.contains(_VISIBLE_CHARACTER)
    return pl.select(pl.when(is_filled).then(texts.replace(QUOTED_NA, "NA"))).to_series()


def first_row(rows: pl.DataFrame, condition: pl.Expr) -> dict[str, Any] | None:
    """The first row that meets the condition, by column name, or None if no row does."""
    found = rows.filter(condition)
    if found.is_empty():
        return None
    return found.row(0, named=True)


def _count_cells(is_counted: pl.Series) -> pl.Expr:
    """How many cells of each row count. `is_counted` has one flag for each text of the grid."""
    flags = pl.element().map_batches(is_counted.gather, pl.Boolean, is_elementwise=True)
    return pl.col("codes").list.eval(flags).list.sum()


class Body:
    """The rows of a table, from the row at index `start`.

    `rows` are the rows that have not been skipped. `notes` tell the user what was assumed or
    skipped. `reading_notes` are only those about the file itself, such as its encoding.
    """

    def __init__(self, path: Path, grid: Grid, delimiter: str, start: int, width: int) -> None:
        self.path = path
        self.width = width
        self.rows = grid.rows.slice(start)
        self.reading_notes = grid.notes
        self.notes = list(grid.notes)
        self._delimiter = delimiter
        self._raw = grid
        self._grid = replace(grid, texts=_as_typed(grid.texts))

    def cell(self, place: int) -> pl.Expr:
        """The text as typed, or null if it is blank. `'=1` from an export is read as `=1`."""
        return self._grid.cell(place)

    def label(self, place: int) -> pl.Expr:
        """Like `cell`, but a ditto mark (〃) is replaced by the text above it."""
        cell = self.cell(place)
        if not self._has_dittos:
            return cell
        is_ditto = cell.str.contains(_DITTO)
        text_above = pl.when(~is_ditto).then(cell).forward_fill()
        return pl.when(is_ditto).then(text_above).otherwise(cell)

    @cached_property
    def _has_dittos(self) -> bool:
        return self.holds(_DITTO)

    def value(self, place: int) -> pl.Expr:
        """Like `cell`, but a missing value such as NA is null."""
        if not self.has_missing:
            return self.cell(place)
        return pl.when(~self.is_missing(place)).then(self.cell(place))

    def is_missing(self, place: int) -> pl.Expr:
        """Whether the cell is NA without quotation marks, as R writes a missing value."""
        return self._raw.cell(place).is_in(_MISSING)

    @cached_property
    def has_missing(self) -> bool:
        return bool(self._raw.texts.is_in(_MISSING).any())

    def peek(self, count: int) -> list[list[str]]:
        """The first rows, each as wide as the header. A blank cell is an empty string."""
        return self._padded_texts(self.rows.head(count))

    def lines_where(self, is_wanted: pl.Expr) -> Iterator[tuple[int, list[str]]]:
        """The line number and the cells of each row that meets the condition."""
        rows = self.rows.filter(is_wanted)
        return zip(rows["line"], self._padded_texts(rows), strict=True)

    def _padded_texts(self, rows: pl.DataFrame) -> list[list[str]]:
        padded = []
        for row in self._grid.cells(rows):
            texts = [cell or "" for cell in row[: self.width]]
            padded.append(texts + [""] * (self.width - len(texts)))
        return padded

    def holds(self, pattern: str) -> bool:
        """Whether any cell matches. This is fast, because it searches the distinct texts."""
        return bool(self._raw.texts.str.contains(pattern).any())

    def values(self, place: int) -> list[str]:
        """The distinct texts of a column."""
        return self.rows.select(self.cell(place).drop_nulls().unique()).to_series().to_list()

    def shares(self, places: Collection[int], pattern: str) -> dict[int, float]:
        """For each column, the share of its filled cells that match."""
        if not places or not self.holds(pattern):
            return dict.fromkeys(places, 0)
        shares = {
            str(place): self.cell(place).str.contains(pattern).mean().fill_null(0)
            for place in places
        }
        return dict(zip(places, self.rows.select(**shares).row(0), strict=True))

    def parsed(self, texts: pl.Series) -> pl.Series:
        """The texts as numbers. A text that is not a number gives null."""
        cast = texts.cast(pl.Float64, strict=False)
        is_plain = (cast.abs() < 1e15).fill_null(False)
        # Only texts such as 1,000 or ３ need the slow parser.
        unusual = texts.filter(~is_plain).drop_nulls().unique()
        values = [parse_number(text, self._delimiter) for text in unusual]
        return texts.replace_strict(unusual, values, default=cast, return_dtype=pl.Float64)

    def numbers(self, rows: pl.DataFrame, role: str, *, signed: bool = False) -> pl.DataFrame:
        """Converts the role's column to numbers. Blanks and NA are null; other text is refused."""
        numbers = self.parsed(rows[role])
        if signed:
            wanted = "a number"
            is_wrong = numbers.is_null()
        else:
            wanted = "a number of 0 or more"
            is_wrong = numbers.is_null() | (numbers < 0)
        is_given = ~pl.col(role).str.strip_chars().is_in(_MISSING)
        if wrong := first_row(rows.filter(is_wrong), is_given):
            raise self.error(wrong["line"], f"the {role} is {wrong[role]}, not {wanted}")
        return rows.with_columns(numbers)

    def take_header(self) -> list[str]:
        """Removes the first row and returns its cells.

        Copies of that row are removed too, because files joined end to end repeat their header.
        """
        [names] = self.peek(1)
        [raw_cells] = self._raw.cells(self.rows.head(1))
        self.rows = self._raw.without(self.rows.slice(1), raw_cells)
        return names

    def skip(self, is_unwanted: pl.Expr, what: str) -> None:
        """Removes the rows that meet the condition, with a note that calls them `what`."""
        unwanted = self.rows.select(is_unwanted.fill_null(False)).to_series()
        if unwanted.any():
            self.note_lines(self.rows["line"].filter(unwanted), f"{what}, which are skipped")
            self.rows = self.rows.filter(~unwanted)

    def skip_remarks(self) -> None:
        """Removes rows of separators such as ＊ or ---, and rows that hold only a remark."""
        if not self.holds(f"{_SEPARATOR}|{_REMARK}"):
            return
        texts = self._raw.texts
        is_filled = texts.str.contains(r"\S")
        is_content = is_filled & ~texts.str.contains(_SEPARATOR)
        is_remark = texts.str.contains(_REMARK)
        has_only_separators = _count_cells(is_content) == 0
        has_only_a_remark = (_count_cells(is_filled) == 1) & (_count_cells(is_remark) == 1)
        self.skip(has_only_separators | has_only_a_remark, "Remarks and separators")

    def require_rows(self) -> None:
        if self.rows.is_empty():
            raise KotokuraError(f"{self.path} has a header, but no rows.")

    def note_lines(self, lines: pl.Series, what: str) -> None:
        """Adds a note with the number of these lines and the first of them, if there are any."""
        if len(lines):
            self.notes.append(f"{what}: {len(lines):,}, first on line {lines.min()!s}.")

    def note_rows(self, rows: pl.DataFrame, which: pl.Expr, what: str) -> None:
        self.note_lines(rows.select(pl.col("line").filter(which)).to_series(), what)

    def note_missing(self, places: Collection[int]) -> None:
        if self.has_missing:
            missing = pl.any_horizontal(map(self.is_missing, places))
            self.note_rows(self.rows, missing, "Rows with an NA that is not in quotes, so a blank")

    def error(self, line: int, cause: str) -> KotokuraError:
        return KotokuraError(f"{self.path}, line {line}: {cause}.")

    def refuse(self, rows: pl.DataFrame, fault: pl.Expr, cause: str) -> None:
        """Raises an error at the first row that has the fault.

        `cause` is a template in which `{weight}` stands for that row's weight. For a message that
        may have braces of its own, as `option(column=...)` has in Python, use `first_row`.
        """
        if row := first_row(rows, fault):
            raise self.error(row["line"], cause.format(**row))

    def refuse_blanks(self, rows: pl.DataFrame, *roles: str) -> None:
        """Requires these roles in every row. A word must also be on a single line."""
        for role in roles:
            self.refuse(
                rows, pl.col(role).is_null(), f"the {role} is blank. Fill it in on every row"
            )
            is_word = role != "definition" and role not in NUMERIC_ROLES
            if is_word:
                self.refuse(
                    rows.filter(rows[role].str.contains("\n", literal=True)),
                    pl.col(role).str.strip_chars().str.contains("\n", literal=True),
                    f"the {role} runs over several lines. Look for a stray quotation mark",
                )
