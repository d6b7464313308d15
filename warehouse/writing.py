"""Writes rows as CSV, JSON or Parquet, with DuckDB's own writers."""

from __future__ import annotations

import csv
import io
import re
from pathlib import Path
from typing import TYPE_CHECKING

from kotokura.warehouse import formulas
from kotokura.warehouse.quoting import identifier, literal
from kotokura.warehouse.warehouse import Warehouse

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation


def write_csv(
    warehouse: Warehouse,
    rows: DuckDBPyRelation,
    path: Path,
    *,
    verbatim: bool = False,
    for_excel: bool = True,
) -> int:
    """Returns the number of rows. Excel needs a byte-order mark to show Japanese."""
    header = io.StringIO("\ufeff" * for_excel)
    header.seek(0, io.SEEK_END)
    names = rows.columns if verbatim else map(formulas.guard, rows.columns)
    csv.writer(header, lineterminator="\n").writerow(names)
    guard = f"regexp_replace(#{{0}}::VARCHAR, {literal(formulas.NEEDS_GUARD)}, '''\\1')"
    columns = [
        (guard if kind.id in ("varchar", "enum") and not verbatim else "#{0}").format(place)
        for place, kind in enumerate(rows.types, 1)
    ]
    options = f"FORMAT csv, HEADER false, PREFIX {literal(header.getvalue())}, SUFFIX '\n'"
    written = _copy(warehouse, rows, columns, path, options)
    if not written:
        path.write_bytes(header.getvalue().encode())
    return written


def has_guards(path: Path) -> bool:
    """Whether a cell of this CSV file starts with an apostrophe."""
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(1 << 20) + file.readline(), b"")
        return any(b"'" in block and re.search(rb"(?m)(^|,)\"?'", block) for block in blocks)


def write_json(warehouse: Warehouse, rows: DuckDBPyRelation, path: Path) -> int:
    """An array of objects. JSON has no NaN or infinity, so they become null."""
    columns = [
        (f"if(isfinite(#{at}), #{at}, NULL)" if kind.id in ("float", "double") else f"#{at}")
        + f" AS {identifier(name)}"
        for at, (name, kind) in enumerate(zip(rows.columns, rows.types, strict=True), 1)
    ]
    return _copy(warehouse, rows, columns, path, "FORMAT json, ARRAY true")


def write_parquet(warehouse: Warehouse, rows: DuckDBPyRelation, path: Path) -> int:
    return _copy(warehouse, rows, ["*"], path, "FORMAT parquet")


def _copy(
    warehouse: Warehouse, result: DuckDBPyRelation, columns: list[str], path: Path, options: str
) -> int:
    query = result.project(", ".join(columns)).sql_query()
    done = warehouse.connection.execute(f"COPY ({query}) TO {literal(str(path))} ({options})")
    return int(done.fetchall()[0][0])
