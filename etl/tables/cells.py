"""Any table file as numbered rows of text cells. No value is interpreted here."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import polars as pl

from kotokura.etl import files, limits
from kotokura.etl.lines import Lines
from kotokura.etl.tables.settings import TableSettings
from kotokura.warehouse import KotokuraError

_SCHEMA = pl.Schema({"line": pl.UInt32(), "cells": pl.List(pl.String)})
_SAMPLED_LINES = 200


def read_cells(path: Path, settings: TableSettings, *, by_spaces: bool) -> tuple[pl.DataFrame, str]:
    """The rows that are not blank, as `line` and `cells`; and the delimiter, if there is one."""
    with files.opened(path) as stream:
        data = stream.read(limits.TABLE_BYTES + 1)
    if len(data) > limits.TABLE_BYTES:
        raise KotokuraError(f"{path} is over the limit of {limits.TABLE_BYTES:,} bytes. Split it.")
    delimiter = ""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        rows = _from_frame(_workbook(data, path, settings.sheet), with_names=False)
    elif data.startswith(b"PAR1"):
        rows = _from_frame(_parquet(data, path), with_names=True)
    else:
        text = Lines(io.BytesIO(data), str(path), settings.encoding).whole().replace("\0", "")
        delimiter = _delimiter(text, by_spaces)
        rows = _from_text(text, delimiter, path)
    if rows.is_empty():
        raise KotokuraError(f"{path} is empty.")
    return rows, delimiter


def _delimiter(text: str, by_spaces: bool) -> str:
    """The sign that most lines have outside quotes. A space counts only if all lines agree."""
    head = re.sub(r'(?m)(?:^|(?<=[,;\t]))"(?:[^"\t]|"")*"(?=[,;\t]|$)', "q", text[:100_000])
    lines = [line.strip(" ") for line in head.split("\n")[:_SAMPLED_LINES] if line.strip()]
    counts = {sign: sum(sign in line for line in lines) for sign in "\t;,"}
    best = max(counts, key=counts.__getitem__)
    spaces = {line.count(" ") * by_spaces for line in lines[:-1] or lines}
    return " " if 2 * counts[best] < len(lines) and len(spaces) == 1 and 0 not in spaces else best


def _from_text(text: str, delimiter: str, path: Path) -> pl.DataFrame:
    """Lines are split in one go. Only records with a quotation mark need a parser."""
    lines = pl.Series("text", [text]).str.split("\n").explode().str.strip_prefix("\ufeff")
    if delimiter == " ":
        lines = lines.str.strip_chars(" ")
    rows = lines.to_frame().with_row_index("line", 1).lazy()
    quoted = lines.str.contains('"', literal=True).arg_true().to_list()
    records = list(_quoted_records(lines.to_list(), quoted, delimiter, path)) if quoted else []
    filled = [record[:2] for record in records if "".join(record[1]).strip()]
    parsed = pl.LazyFrame(filled, _SCHEMA, orient="row")
    taken = [line for first, _, count in records for line in range(first, first + count)]
    is_plain = ~pl.col("line").is_in(taken) & pl.col("text").str.contains(rf"[^\s{delimiter}]")
    plain = rows.filter(is_plain).select("line", cells=pl.col("text").str.split(delimiter))
    return plain.merge_sorted(parsed, "line").collect()


def _quoted_records(
    lines: list[str], starts: list[int], delimiter: str, path: Path
) -> Iterator[tuple[int, list[str], int]]:
    """Each record's line number, its cells and how many lines it takes."""
    csv.field_size_limit(limits.CHARACTERS)
    end = 0
    for start in starts:
        if start < end:
            continue
        rest = (lines[at] + "\n" for at in range(start, len(lines)))
        reader = csv.reader(
            islice(rest, 1000), delimiter=delimiter, strict=True, skipinitialspace=True
        )
        try:
            cells = next(reader)
        except csv.Error:
            cells = None
        # With tabs, a quotation mark that does not enclose one cell is just a character.
        if cells is None or (delimiter == "\t" and any("\t" in cell for cell in cells)):
            if delimiter not in "\t ":
                raise KotokuraError(
                    f"{path}, line {start + 1}: a quotation mark is not closed at the end of its"
                    ' cell. Write a quotation mark inside quotes as "".'
                )
            yield start + 1, lines[start].split(delimiter), 1
        else:
            end = start + reader.line_num
            yield start + 1, cells, reader.line_num


def _workbook(data: bytes, path: Path, sheet: str | None) -> pl.DataFrame:
    import fastexcel

    try:
        book = fastexcel.read_excel(data)
        if sheet and sheet not in book.sheet_names:
            raise KotokuraError.unknown(f"sheet in {path} named", sheet, book.sheet_names)
        loaded = [
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            for name in ([sheet] if sheet else book.sheet_names)
        ]
        filled = [each for each in loaded if each.width and (sheet or each.visible == "visible")]
        if len(filled) > 1:
            raise KotokuraError(
                f"{path} has the sheets {', '.join(each.name for each in filled)}. Name the one to"
                " read with --sheet."
            )
        return filled[0].to_polars() if filled else pl.DataFrame()
    except fastexcel.FastExcelError as error:
        raise KotokuraError(
            f"{path} is not a whole Excel workbook, or has a password. Save it as .xlsx or CSV."
        ) from error


def _parquet(data: bytes, path: Path) -> pl.DataFrame:
    try:
        return pl.read_parquet(data).select(pl.exclude(pl.List, pl.Struct).cast(pl.String))
    except pl.exceptions.PolarsError as error:
        raise KotokuraError(f"{path} is not a whole Parquet table: {error}") from error


def _from_frame(frame: pl.DataFrame, *, with_names: bool) -> pl.DataFrame:
    if not frame.width:
        return pl.DataFrame(schema=_SCHEMA)
    rows = frame.select(cells=pl.concat_list(pl.nth(range(frame.width)).fill_null("")))
    names = pl.DataFrame({"cells": [frame.columns]})
    rows = (pl.concat([names, rows]) if with_names else rows).with_row_index("line", 1)
    return rows.filter(pl.col("cells").list.join("").str.contains(r"\S"))
