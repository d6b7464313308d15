"""Measures an xlsx file before it is read, since the reader cannot be stopped once it starts.

The reader holds every cell from A1 to the last row and column in use, and a copy of a shared
string for each cell that shows it. The size that a sheet states for itself may be wrong.
"""

import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from string import ascii_uppercase

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kotokura.etl import limits
from kotokura.etl.tables.grid import check_bytes, check_size
from kotokura.warehouse import KotokuraError

_BLOCK = 2_000_000
_PREFIX = r"(?:[\w.-]+:)?"
_ATTRIBUTES = r"""(?:\s(?:[^>"']|"[^"]*"|'[^']*')*)?"""
# A row's tag, or a cell's with the start of what it holds.
_TAG = (
    rf"<{_PREFIX}row{_ATTRIBUTES}/?>"
    rf"|<{_PREFIX}c{_ATTRIBUTES}/?>(?:\s*<{_PREFIX}(?:v|f|is)\b[^>]*>\s*[0-9]*)?"
)
# Everything up to the last row, cell or shared string that begins.
_WHOLE_ELEMENTS = re.compile(rb"(?s).*(?=<(?:[\w.-]{1,99}:)?(?:row|c|si)[\s/>])")


def check_xlsx(archive: zipfile.ZipFile, path: Path) -> None:
    members = [each for each in archive.infolist() if "/media/" not in each.filename]
    check_bytes(path, sum(each.file_size for each in members))
    if any(each.flag_bits & 1 or each.compress_type > zipfile.ZIP_DEFLATED for each in members):
        raise zipfile.BadZipFile("encrypted, or not packed as Excel does")
    strings = [each for each in members if each.filename.lower().endswith("sharedstrings.xml")]
    sizes = np.zeros(0, np.int64)
    for member in strings:
        sizes = _string_sizes(_blocks(archive, member, path), path)
    longest = int(sizes.max(initial=0))
    # A sheet can have any name. Reading every member also shows one that understates its size.
    for member in members:
        if member in strings:
            continue
        cells = _cells_as_stated(_blocks(archive, member, path))
        if cells is None or cells * longest > limits.TABLE_BYTES:
            check_bytes(path, _check_sheet(_blocks(archive, member, path), sizes, path))


def _blocks(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> Iterator[pl.Series]:
    """The XML in pieces that part no cell or string, each as a series of one text."""
    rest = b""
    with archive.open(member) as stream:
        while data := stream.read(_BLOCK):
            rest += data
            whole = _WHOLE_ELEMENTS.match(rest) if len(data) == _BLOCK else None
            if whole and whole.end():
                yield pl.Series([whole[0].decode(errors="replace")])
                rest = rest[whole.end() :]
            check_size(path, len(rest), 4 * limits.CHARACTERS, "bytes in a cell")
    yield pl.Series([rest.decode(errors="replace")])


def _string_sizes(blocks: Iterator[pl.Series], path: Path) -> NDArray[np.int64]:
    """The bytes of each shared string."""
    unit = "texts in a workbook"
    sizes, count = [], 0
    for block in blocks:
        # The reader makes room for as many as the file announces.
        announced = block.str.extract(r"""<[^>]*\suniqueCount\s*=\s*["']\+?([0-9]+)""")[0]
        check_size(path, int((announced or "0")[:30]), limits.SHEET_CELLS, unit)
        marked = block.str.replace_all(rf"<{_PREFIX}si(?:[\s/][^>]*)?>", "\0")
        texts = marked.str.replace_all("<[^>]*>", "").str.split("\0").explode()[1:]
        sizes.append(texts.str.len_bytes().to_numpy())
        count += len(texts)
        check_size(path, count, limits.SHEET_CELLS, unit)
    return np.concatenate(sizes).astype(np.int64)


def _cells_as_stated(blocks: Iterator[pl.Series]) -> int | None:
    """A quick count for the usual sheet, which states its width truly and is within the limit.

    None for any other, which must be measured cell by cell.
    """
    inside, count = None, 0
    for block in blocks:
        if inside is None:
            letters = block.str.extract(r'<dimension ref="[A-Z]+[0-9]+:([A-Z]{1,2})[0-9]')[0]
            if letters is None:
                return None
            inside = _cell_inside(_column_number(letters))
        cells = block.str.count_matches(rf"<{_PREFIX}c[\s/>]")[0]
        count += cells
        if count > limits.SHEET_CELLS or cells != block.str.count_matches(inside)[0]:
            return None
    return count


def _cell_inside(width: int) -> str:
    """Matches cells of the first `width` columns, in a round number of rows within the limit."""
    names = (first + second for first in ("", *ascii_uppercase) for second in ascii_uppercase)
    height = str(limits.SHEET_CELLS // width)
    return (
        f'<c r="(?:{"|".join(islice(names, width))})'
        f'[0-{int(height[0]) - 1}]?[0-9]{{1,{len(height) - 1}}}"'
    )


def _check_sheet(blocks: Iterator[pl.Series], sizes: NDArray[np.int64], path: Path) -> int:
    """Returns the bytes of shared strings that the sheet shows."""
    row = column = height = width = count = text_bytes = 0
    for block in blocks:
        found = block.str.extract_all(_TAG).explode().drop_nulls()
        if found.is_empty():
            continue
        tags = _placed(found, row, column)
        row, column = tags.select("row", "column").row(-1)
        cells = tags.filter("is_filled")
        if cells.is_empty():
            continue
        count += len(cells)
        last_row, last_column = cells.select(pl.max("row", "column")).row(0)
        height, width = max(height, last_row), max(width, last_column)
        if max(height * width, count) > limits.SHEET_CELLS:
            raise KotokuraError(
                f"{path} has a sheet that reaches row {height:,} and column {width:,}, over the"
                f" limit of {limits.SHEET_CELLS:,} cells on a sheet. Ctrl+End in Excel finds a"
                " stray cell; a larger table can be saved as CSV."
            )
        shown = cells["shared"].drop_nulls().to_numpy()
        text_bytes += int(sizes[shown[shown < len(sizes)]].sum())
    return text_bytes


def _placed(tags: pl.Series, row: int, column: int) -> pl.DataFrame:
    """Each tag's `row` and `column`, whether it `is_filled`, and its `shared` string's number.

    A row or cell without an address follows the one before. The first follows `row` and `column`.
    """
    tag, address, is_row = pl.col("tag"), pl.col("address"), pl.col("is_row")
    digits = "0123456789"
    is_shared = tag.str.contains(r"""\st\s*=\s*["']s["']""")
    number = tag.str.slice(tag.str.strip_chars_end(digits).str.len_chars())
    found = pl.DataFrame({"tag": tags}).select(
        address=tag.str.extract(r"""\sr\s*=\s*["'][$\w]+""", 0).str.strip_chars_start(" \t\r\n"),
        is_row=tag.str.contains(rf"^<{_PREFIX}row"),
        is_filled=tag.str.contains(r">\s*<"),
        shared=pl.when(is_shared).then(number.cast(pl.Int64, strict=False).fill_null(0)),
    )
    address = address.str.strip_prefix("r").str.strip_chars_start(" \t\r\n=\"'")
    found = found.with_columns(address, letters=address.str.strip_chars_end(digits))
    distinct = found["letters"].drop_nulls().unique()
    numbers = pl.Series(map(_column_number, distinct), dtype=pl.Int64)
    stated_column = pl.col("letters").replace_strict(distinct, numbers, default=None)
    stated_row = address.str.slice(pl.col("letters").str.len_chars()).cast(pl.UInt32, strict=False)
    return found.select(
        "is_filled",
        "shared",
        row=_counted(stated_row.cast(pl.Int64), is_row, row),
        column=_counted(pl.when(is_row).then(0).otherwise(stated_column), ~is_row, column),
    )


def _counted(stated: pl.Expr, moves_on: pl.Expr, start: int) -> pl.Expr:
    """The stated number, or else the last stated one plus the moves since."""
    moves = moves_on.cast(pl.Int64).cum_sum()
    return (stated - moves).forward_fill().fill_null(start) + moves


def _column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters.replace("$", "").upper()[:8]:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number
