"""Rows on standard output: an aligned table, CSV, JSON or Markdown."""

from __future__ import annotations

import math
import re
import shutil
import sys
import tempfile
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from kotokura.cli.messages import note, printable
from kotokura.warehouse import Warehouse, catalogue, export, writing

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

Format = Literal["table", "csv", "json", "markdown"]
Columns = list[tuple[str, list[Any]]]

TABLE_ROWS = 100
_BARRED = (
    "score_sum", "as_question", "mean_points", "intersection", "eleven_point_precision",
    "precision", "mean_share", "share_of_ceiling", "confusion", "occurrences",
)  # fmt: skip
_CAPTIONED = ("model", "method", "pair_set", "study", "relation", "retriever", "family")


def print_rows(
    warehouse: Warehouse,
    rows: DuckDBPyRelation,
    form: Format,
    limit: int | None,
    *,
    verbatim: bool = False,
    is_report: bool = False,
) -> None:
    """A limit of 0 is none. Only a table has one by default."""
    notice = catalogue.generated_notice(warehouse)
    limit = TABLE_ROWS if limit is None and form == "table" else limit
    if form in ("csv", "json"):
        _stream(warehouse, rows.limit(limit) if limit else rows, form, verbatim)
        if notice:
            note(notice)
        return
    found = (rows.limit(limit + 1) if limit else rows).fetchall()
    shown = found[: limit or None]
    columns = [(name, [row[at] for row in shown]) for at, name in enumerate(rows.columns)]
    if form == "markdown":
        _print_markdown(_with_intervals(columns) if is_report else columns)
    else:
        print_table(_compact(columns) if is_report and shown else columns)
    if notice:
        print("\n" + (_escaped(notice) if form == "markdown" else printable(notice)))
    if len(found) > len(shown):
        note(f"Showing the first {limit:,} rows. --limit 0 shows all.")
    elif not found and is_report:
        note("No rows. `kotokura status` says what to run next.")


def _stream(warehouse: Warehouse, rows: DuckDBPyRelation, form: Format, verbatim: bool) -> None:
    with tempfile.TemporaryDirectory(dir=warehouse.scratch) as folder:
        path = Path(folder) / "rows"
        if form == "json":
            writing.write_json(warehouse, rows, path)
        else:
            writing.write_csv(warehouse, rows, path, verbatim=verbatim, for_excel=False)
            if not verbatim and writing.has_guards(path):
                note(export.GUARD_NOTE)
        with path.open("rb") as file:
            shutil.copyfileobj(file, sys.stdout.buffer)


def number(value: float) -> str:
    """Three decimals, or as many as it takes to show a digit."""
    if not math.isfinite(value) or value == 0:
        return f"{value:g}"
    places = max(3, -math.floor(math.log10(abs(value))))
    return f"{value:.{places}f}" if places < 7 else f"{value:.1e}"


def with_interval(value: float | None, low: float | None, high: float | None) -> str:
    if value is None:
        return ""
    return number(value) + (
        "" if low is None or high is None else f" [{number(low)}, {number(high)}]"
    )


def _cells(values: Sequence[Any]) -> list[str]:
    """Sums of quarter points keep two decimals, and whole numbers none."""
    floats = [value for value in values if isinstance(value, float) and math.isfinite(value)]
    places = next(
        (n for n, step in ((0, 1), (2, 4)) if all((x * step).is_integer() for x in floats)), None
    )

    def cell(value: Any) -> str:
        if isinstance(value, float):
            return number(value) if places is None else f"{value:.{places}f}"
        if isinstance(value, list):
            return ", ".join(_cells(value))
        return "" if value is None else str(value)

    return [cell(value) for value in values]


def _with_intervals(columns: Columns) -> Columns:
    by_name = dict(columns)
    for name in list(by_name):
        if f"{name}_low" in by_name and f"{name}_high" in by_name:
            ends = by_name.pop(f"{name}_low"), by_name.pop(f"{name}_high")
            by_name[name] = list(map(with_interval, by_name[name], *ends))
    return list(by_name.items())


def _compact(columns: Columns) -> Columns:
    """Prints what all rows share as a caption, leaves out ids and empty columns, and adds a bar."""
    same = {
        name: values[0] for name, values in columns if name in _CAPTIONED and len(set(values)) == 1
    }
    if caption := ", ".join(f"{name} {value}" for name, value in same.items() if value is not None):
        print(printable(caption))
    barred = next((each for name in _BARRED for each in columns if each[0] == name), None)
    kept: Columns = []
    for name, values in _with_intervals(columns):
        is_empty = all(value in (None, "") for value in values)
        if name in same or is_empty or (name in ("step_id", "pair_id", "word_id") and kept):
            continue
        kept.append((name, values))
        if barred and name == barred[0] and len(values) > 1:
            kept.append(("", _bars(barred[1])))
    return kept


def _bars(values: Sequence[Any]) -> list[str]:
    sizes = [value if isinstance(value, int | float) and value > 0 else 0 for value in values]
    eighths = [round(64 * size / (max(sizes) or 1)) for size in sizes]
    return ["█" * (each // 8) + " ▏▎▍▌▋▊▉"[each % 8].strip() for each in eighths]


def _is_numeric(values: Sequence[Any]) -> bool:
    return any(isinstance(value, int | float | Decimal) for value in values)


def print_table(columns: Columns, *, right: Sequence[str] = (), indent: str = "") -> None:
    """No cell is ever cut, so that a narrow terminal cannot change a number."""
    from rich.cells import cell_len

    padded = []
    for name, values in columns:
        cells = [printable(cell).replace("\n", "\\n") for cell in (name, *_cells(values))]
        widths = list(map(cell_len, cells))
        width, to_right = max(widths), name in right or _is_numeric(values)
        gaps = [" " * (width - each) for each in widths]
        lines = [g + cell if to_right else cell + g for g, cell in zip(gaps, cells, strict=True)]
        padded.append([lines[0], ("─" if name else " ") * width, *lines[1:]])
    for row in zip(*padded, strict=True):
        print(indent + "  ".join(row).rstrip())


def _escaped(text: str) -> str:
    text = re.sub(r"([\\`*|<>~&$]|\](?=[(\[:])|(?<!\w)_|_(?!\w))", r"\\\1", printable(text))
    return text.replace("\n", "\\n")


def _print_markdown(columns: Columns) -> None:
    cells = [
        [_escaped(name), "--:" if _is_numeric(values) else "---", *map(_escaped, _cells(values))]
        for name, values in columns
    ]
    for row in zip(*cells, strict=True):
        print(f"| {' | '.join(row)} |")


def print_wrapped(text: str, indent: str = "") -> None:
    import textwrap

    width = min(shutil.get_terminal_size((100, 24)).columns, 100)
    print(textwrap.fill(printable(text), width, initial_indent=indent, subsequent_indent=indent))
