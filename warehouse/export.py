"""Exports tables and views to a folder, one file or a workbook. Each call returns notes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kotokura.warehouse import catalogue, sharing, writing
from kotokura.warehouse.advice import option
from kotokura.warehouse.catalogue import Filters
from kotokura.warehouse.destinations import exporting, is_untouched_export
from kotokura.warehouse.drafts import Drafts
from kotokura.warehouse.errors import WARNING, KotokuraError
from kotokura.warehouse.warehouse import Warehouse

if TYPE_CHECKING:
    import pyarrow as pa
    from duckdb import DuckDBPyRelation

    from kotokura.warehouse.workbook import Workbook


def guard_note() -> str:
    return (
        "Text that starts with =, +, - or @ has an apostrophe in front, so that no spreadsheet runs"
        f" it. {option(verbatim=True)} leaves it off."
    )


def _chosen(
    warehouse: Warehouse, names: Sequence[str], filters: Filters
) -> dict[str, DuckDBPyRelation]:
    if not names:
        return {name: sharing.shared(warehouse, name, filters) for name in sharing.default_names()}
    return {name: sharing.named(warehouse, name, filters, strict=len(names) == 1) for name in names}


def _privacy_notes(chosen: dict[str, DuckDBPyRelation]) -> list[str]:
    private = [name for name, rows in chosen.items() if sharing.is_private(rows)]
    if not private:
        return []
    return [f"{WARNING} Not for sharing, since it names subjects or files: {', '.join(private)}."]


def export_files(
    warehouse: Warehouse,
    names: Sequence[str],
    to: Path,
    filters: Filters = Filters(),
    *,
    parquet: bool = False,
    verbatim: bool = False,
    replace: bool = False,
) -> list[str]:
    """`to` is a folder, or for one name a file. With no names, empty views are left out."""
    is_file = to.suffix.lower() in (".csv", ".parquet")
    if is_file and len(names) != 1:
        raise KotokuraError(f"{to} can hold one table or view. Name one, or export to a folder.")
    if is_file:
        parquet = to.suffix.lower() == ".parquet"
    suffix = ".parquet" if parquet else ".csv"
    chosen = _chosen(warehouse, names, filters)
    written, has_guards = 0, False
    with exporting(warehouse, to.parent if is_file else to, replace=replace) as drafts:
        for name, rows in chosen.items():
            path = to if is_file else to / (file_name(name) + suffix)
            draft = drafts.add(path)
            if parquet:
                count = writing.write_parquet(warehouse, rows, draft)
            else:
                count = writing.write_csv(warehouse, rows, draft, verbatim=verbatim)
                has_guards = has_guards or (not verbatim and writing.has_guards(draft))
            # An empty view still replaces an earlier export of it, which would now be stale.
            if count or names or is_untouched_export(path):
                written += 1
            else:
                draft.unlink()
        beside = Path(f"{to}.GENERATED.txt") if is_file else to / "GENERATED.txt"
        label_as_generated(warehouse, drafts, beside, filters.study)
    notes = [f"Wrote {to}." if is_file else f"Wrote {written} files to {to}."]
    if has_guards:
        notes.append(guard_note())
    return notes + _privacy_notes(chosen)


def file_name(text: str) -> str:
    """The text as a file name that every system allows. `a/b` becomes `a_b`."""
    return re.sub(r'[\x00-\x1f<>:"/\\|?*]|^[.~ ]|[. ]$', "_", text[:60])


def label_as_generated(
    warehouse: Warehouse, drafts: Drafts, path: Path, study: str | None = None
) -> None:
    """Files with no place for a notice get one beside them."""
    if notice := catalogue.generated_notice(warehouse, study):
        drafts.add(path).write_text(notice + "\n", encoding="utf-8")


def export_workbook(
    warehouse: Warehouse,
    names: Sequence[str],
    to: Path,
    filters: Filters = Filters(),
    *,
    replace: bool = False,
    add_sheets: Callable[[Workbook], None] | None = None,
) -> list[str]:
    """A sheet of contents, a sheet per table or view, and any that `add_sheets` writes."""
    from kotokura.warehouse import workbook

    chosen = _chosen(warehouse, names, filters)
    sheets = {}
    for name, rows in chosen.items():
        # Held as a table, so that it is computed once and measured before anything is written.
        held = rows.limit(workbook.ROWS).to_arrow_table()
        if len(held) >= workbook.ROWS:
            raise workbook.too_long(name)
        if len(held) or names:
            sheets[name] = held
    comments = catalogue.descriptions(warehouse)
    notice = catalogue.generated_notice(warehouse, filters.study)
    with (
        exporting(warehouse, to.parent, replace=replace) as drafts,
        workbook.Workbook(drafts.add(to)) as book,
    ):
        contents = [(name, len(held), comments.get(name)) for name, held in sheets.items()]
        book.table(
            "contents", ["sheet", "rows", "description"], contents, [notice] if notice else []
        )
        for name, held in sheets.items():
            book.table(name, held.column_names, _rows_of(held))
        if add_sheets:
            add_sheets(book)
    return [f"Wrote {to}.", *_privacy_notes(chosen)]


def _rows_of(table: pa.Table) -> Iterator[tuple[object, ...]]:
    for batch in table.to_batches(10_000):
        columns = [column.to_pylist() for column in batch]
        yield from zip(*columns, strict=True)
