"""How each stored thing was made, in one line. `status` and the page both list these."""

import json
from itertools import groupby
from typing import Any, NamedTuple

from kotokura.warehouse.advice import command

# Of a kind with more steps than this, only the first few are listed.
_MOST_LISTED, _FIRST_FEW = 12, 3
_ALWAYS_LISTED = ("model", "lexicon", "study")
_MOST_SOURCES = 2


class StepLine(NamedTuple):
    kind: str
    name: str
    finished: str = ""
    seconds: str = ""
    origin: str = ""


def step_lines(steps: list[dict[str, Any]]) -> list[StepLine]:
    """`steps` are as `catalogue.steps` gives them, grouped by kind."""
    lines: list[StepLine] = []
    for kind, group in groupby(steps, lambda step: step["kind"]):
        alike = list(group)
        if len(alike) <= _MOST_LISTED or kind in _ALWAYS_LISTED:
            lines += map(_line, alike)
        else:
            lines += map(_line, alike[:_FIRST_FEW])
            more = f"and {len(alike) - _FIRST_FEW:,} more"
            lines.append(StepLine(kind, more, origin=f"see {command('report', 'steps')}"))
    return lines


def _line(step: dict[str, Any]) -> StepLine:
    finished = f"{step['finished_at']:%Y-%m-%d %H:%M}"
    return StepLine(step["kind"], step["name"], finished, f"{step['seconds']:.1f}", _origin(step))


def _origin(step: dict[str, Any]) -> str:
    """The first sources, and the settings that have a value."""
    parts = step["sources"][:_MOST_SOURCES]
    if more := len(step["sources"]) - len(parts):
        parts.append(f"{more:,} more files")
    settings = json.loads(step["settings"])
    table_settings = settings.pop("table", {})
    for key, value in (table_settings | settings).items():
        is_unset = value is None or value is False or value == []
        if not is_unset:
            parts.append(f"{key} {value}")
    return ", ".join(parts)
