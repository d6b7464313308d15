"""Exports tables and views to a folder, one file or a workbook. Each call returns notes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from kotokura.warehouse import catalogue, writing
from kotokura.warehouse.catalogue import Filters
from kotokura.warehouse.destinations import destination
from kotokura.warehouse.errors import KotokuraError
from kotokura.warehouse.warehouse import Warehouse

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

GUARD_NOTE = (
    "Text that starts with =, +, - or @ has an apostrophe in front, so that no spreadsheet runs"
    " it. --verbatim leaves it off."
)


def _chosen(
    warehouse: Warehouse, names: Sequence[str], filters: Filters
) -> dict[str, DuckDBPyRelation]:
    return {
        name: catalogue.select(warehouse, name, filters, strict=len(names) == 1)
        for name in names or catalogue.result_names()
    }


def export_files(
    warehouse: Warehouse,
    names: Sequence[str],
    to: Path,
    filters: Filters = Filters(),
    *,
    parquet: bool = False,
    verbatim: bool = False,
) -> list[str]:
    """`to` is a folder, or for one name a file. With no names, empty views are left out."""
    is_file = to.suffix.lower() in (".csv", ".parquet")
    if is_file and len(names) != 1:
        raise KotokuraError(f"{to} can hold one table or view. Name one, or export to a folder.")
    suffix = to.suffix.lower() if is_file else ".parquet" if parquet else ".csv"
    written, has_guards = 0, False
    for name, rows in _chosen(warehouse, names, filters).items():
        path = to if is_file else to / (file_name(name) + suffix)
        # An empty view still replaces an earlier export of it, which would now be stale.
        is_wanted = bool(names) or path.exists()
        with destination(warehouse, path) as draft:
            if suffix == ".parquet":
                count = writing.write_parquet(warehouse, rows, draft)
            else:
                count = writing.write_csv(warehouse, rows, draft, verbatim=verbatim)
                has_guards = has_guards or (not verbatim and writing.has_guards(draft))
            if count or is_wanted:
                written += 1
            else:
                draft.unlink()
    label_as_generated(warehouse, to)
    notes = [f"Wrote {to}." if is_file else f"Wrote {written} files to {to}."]
    return notes + [GUARD_NOTE] * has_guards


def file_name(text: str) -> str:
    """Safe on every system, and never a path."""
    return re.sub(r'[\x00-\x1f<>:"/\\|?*]|^[.~ ]|[. ]$', "_", text[:60])


def label_as_generated(warehouse: Warehouse, exported: Path) -> None:
    """Files with no place for a notice get one beside them."""
    if notice := catalogue.generated_notice(warehouse):
        exported = exported.expanduser()
        beside = Path(f"{exported}.GENERATED.txt")
        with destination(
            warehouse, exported / "GENERATED.txt" if exported.is_dir() else beside
        ) as to:
            to.write_text(notice + "\n", encoding="utf-8")


def export_workbook(
    warehouse: Warehouse, names: Sequence[str], to: Path, filters: Filters = Filters()
) -> list[str]:
    """A sheet of contents, one per view, and if no names are given the coloured matrices."""
    from kotokura.warehouse import matrix_sheet, workbook

    sheets = {}
    for name, rows in _chosen(warehouse, names, filters).items():
        # Held as a table, so that it is computed once and measured before anything is written.
        held = rows.limit(workbook.ROWS).to_arrow_table()
        if len(held) >= workbook.ROWS:
            raise workbook.too_long(name)
        if len(held) or names:
            sheets[name] = held
    comments = catalogue.descriptions(warehouse)
    notice = [*filter(None, [catalogue.generated_notice(warehouse)])]
    with destination(warehouse, to) as draft, workbook.Workbook(draft) as book:
        contents = [(name, len(held), comments.get(name)) for name, held in sheets.items()]
        book.table("contents", ["sheet", "rows", "description"], contents, notice)
        for name, held in sheets.items():
            blocks = (
                zip(*(each.to_pylist() for each in b), strict=True) for b in held.to_batches(10_000)
            )
            book.table(name, held.column_names, chain.from_iterable(blocks))
        if not names:
            matrix_sheet.add_matrices(warehouse, book, filters)
    return [f"Wrote {to}."]
