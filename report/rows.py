"""Makes the rows of a view easy to read: intervals in one cell, a caption, and a bar."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from kotokura.report.document import Block, Line
from kotokura.report.tables import Columns, Table
from kotokura.report.wording import with_interval

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

# The first of these that a view has gets a bar.
_BARRED = (
    "score_sum", "as_question", "mean_points", "intersection", "eleven_point_precision",
    "precision", "mean_share", "share_of_ceiling", "confusion", "occurrences",
)  # fmt: skip
# These move to the caption if all rows have the same value.
_CAPTIONED = ("model", "method", "pair_set", "study", "relation", "retriever", "family")
# These are left out, unless they come first.
_IDS = ("step_id", "pair_id", "word_id")
_BAR_WIDTH = 8
_EIGHTHS = ("", "▏", "▎", "▍", "▌", "▋", "▊", "▉")


def fetch(rows: DuckDBPyRelation, limit: int | None = None) -> tuple[Columns, bool]:
    """The first rows as columns, and whether there are more."""
    found = rows.fetchall() if limit is None else rows.limit(limit + 1).fetchall()
    shown = found[:limit]
    columns = [(name, [row[at] for row in shown]) for at, name in enumerate(rows.columns)]
    return columns, len(found) > len(shown)


def has_rows(columns: Columns) -> bool:
    return any(values for _, values in columns)


def with_intervals(columns: Columns) -> Columns:
    """Joins `x`, `x_low` and `x_high` into one column."""
    by_name = dict(columns)
    for name in list(by_name):
        if f"{name}_low" in by_name and f"{name}_high" in by_name:
            lows, highs = by_name.pop(f"{name}_low"), by_name.pop(f"{name}_high")
            by_name[name] = list(map(with_interval, by_name[name], lows, highs))
    return list(by_name.items())


def compact(columns: Columns) -> Iterator[Block]:
    """A caption with what all rows share, and a table without ids and empty columns."""
    if not has_rows(columns):
        yield Table(columns)
        return
    by_name = dict(columns)
    shared = {
        name: values[0] for name, values in columns if name in _CAPTIONED and len(set(values)) == 1
    }
    caption = [f"{name} {value}" for name, value in shared.items() if value is not None]
    if caption:
        yield Line(", ".join(caption))
    barred = next((name for name in _BARRED if name in by_name), None)
    kept: Columns = []
    for name, values in with_intervals(columns):
        is_empty = all(value in (None, "") for value in values)
        is_needless_id = name in _IDS and len(kept) > 0
        if name in shared or is_empty or is_needless_id:
            continue
        kept.append((name, values))
        if name == barred and len(values) > 1:
            kept.append(("", _bars(by_name[name])))
    yield Table(kept)


def _bars(values: Sequence[Any]) -> list[str]:
    sizes = [value if isinstance(value, int | float) and value > 0 else 0 for value in values]
    largest = max(sizes) or 1
    bars = []
    for size in sizes:
        whole, eighths = divmod(round(8 * _BAR_WIDTH * size / largest), 8)
        bars.append("█" * whole + _EIGHTHS[eighths])
    return bars
