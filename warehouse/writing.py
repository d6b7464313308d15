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

_APOSTROPHE_FIRST = re.compile(rb"(?m)(^|,)\"?'")


def write_csv(
    warehouse: Warehouse,
    rows: DuckDBPyRelation,
    path: Path,
    *,
    verbatim: bool = False,
    for_excel: bool = True,
) -> int:
    """Returns the number of rows. Excel needs a byte-order mark to show Japanese."""
    header = io.StringIO()
    if for_excel:
        header.write("\ufeff")
    names = rows.columns if verbatim else map(formulas.guard, rows.columns)
    csv.writer(header, lineterminator="\n").writerow(names)
    columns = []
    for place, kind in enumerate(rows.types, 1):
        needs_guard = kind.id in ("varchar", "enum") and not verbatim
        columns.append(_guarded(f"#{place}") if needs_guard else f"#{place}")
    options = f"FORMAT csv, HEADER false, PREFIX {literal(header.getvalue())}, SUFFIX '\n'"
    written = _copy(warehouse, rows, columns, path, options)
    if not written:
        path.write_bytes(header.getvalue().encode())
    return written


def _guarded(column: str) -> str:
    """`formulas.guard`, in SQL."""
    return f"regexp_replace({column}::VARCHAR, {literal(formulas.NEEDS_GUARD)}, '''\\1')"


def has_guards(path: Path) -> bool:
    """Whether a cell of this CSV file starts with an apostrophe."""
    with path.open("rb") as file:
        while block := file.read(1 << 20) + file.readline():
            # The first test is much faster, and rules out most blocks.
            if b"'" in block and _APOSTROPHE_FIRST.search(block):
                return True
    return False


def write_json(warehouse: Warehouse, rows: DuckDBPyRelation, path: Path) -> int:
    """An array of objects. JSON has no NaN or infinity, so they become null."""
    columns = []
    for place, (name, kind) in enumerate(zip(rows.columns, rows.types, strict=True), 1):
        value = f"#{place}"
        if kind.id in ("float", "double"):
            value = f"if(isfinite({value}), {value}, NULL)"
        columns.append(f"{value} AS {identifier(name)}")
    return _copy(warehouse, rows, columns, path, "FORMAT json, ARRAY true")


def write_parquet(warehouse: Warehouse, rows: DuckDBPyRelation, path: Path) -> int:
    return _copy(warehouse, rows, ["*"], path, "FORMAT parquet")


def _copy(
    warehouse: Warehouse, result: DuckDBPyRelation, columns: list[str], path: Path, options: str
) -> int:
    query = result.project(", ".join(columns)).sql_query()
    done = warehouse.connection.execute(f"COPY ({query}) TO {literal(str(path))} ({options})")
    return int(done.fetchall()[0][0])
