"""Results on standard output: a document, or rows as a table, CSV, JSON or Markdown."""

from __future__ import annotations

import shutil
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from kotokura.cli.messages import note, show_hints
from kotokura.report import rows as readable
from kotokura.report.document import WIDTH, Block, Document, Gap, Line
from kotokura.report.tables import Columns, Table, markdown_text
from kotokura.warehouse import Warehouse, catalogue

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

Format = Literal["table", "csv", "json", "markdown"]

TABLE_ROWS = 100


def print_document(document: Document) -> None:
    print_blocks(document.blocks())
    show_hints(document)


def print_blocks(blocks: Iterable[Block]) -> None:
    width = min(shutil.get_terminal_size((WIDTH, 24)).columns, WIDTH)
    for block in blocks:
        for line in block.text_lines(width):
            print(line)


def print_rows(
    warehouse: Warehouse,
    rows: DuckDBPyRelation,
    form: Format,
    limit: int | None,
    *,
    verbatim: bool = False,
    is_report: bool = False,
) -> None:
    """A limit of 0 means all rows. A report is made easy to read, and a query's rows are not."""
    notice = catalogue.generated_notice(warehouse)
    if form in ("csv", "json"):
        _stream(warehouse, rows.limit(limit) if limit else rows, form, verbatim)
        if notice:
            note(notice)
        return
    if limit is None and form == "table":
        limit = TABLE_ROWS
    columns, has_more = readable.fetch(rows, limit or None)
    if form == "markdown":
        _print_markdown(readable.with_intervals(columns) if is_report else columns, notice)
    else:
        print_blocks(readable.compact(columns) if is_report else [Table(columns)])
        if notice:
            print_blocks([Gap(), Line(notice)])
    if has_more:
        note(f"Showing the first {limit:,} rows. --limit 0 shows all.")
    elif is_report and not readable.has_rows(columns):
        note("No rows. `kotokura status` says what to run next.")


def _print_markdown(columns: Columns, notice: str | None) -> None:
    for line in Table(columns).markdown_lines():
        print(line)
    if notice:
        print("\n" + markdown_text(notice))


def _stream(warehouse: Warehouse, rows: DuckDBPyRelation, form: Format, verbatim: bool) -> None:
    from kotokura.warehouse import export, writing

    with tempfile.TemporaryDirectory(dir=warehouse.scratch) as folder:
        path = Path(folder) / "rows"
        if form == "json":
            writing.write_json(warehouse, rows, path)
        else:
            writing.write_csv(warehouse, rows, path, verbatim=verbatim, for_excel=False)
            if not verbatim and writing.has_guards(path):
                note(export.guard_note())
        with path.open("rb") as file:
            shutil.copyfileobj(file, sys.stdout.buffer)
