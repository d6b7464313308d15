"""The record of steps, which drives reuse, invalidation and dropping."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING

from kotokura.warehouse import definitions
from kotokura.warehouse.steps import Step, label

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_LIBRARIES = (
    "kotokura",
    "duckdb",
    "polars",
    "numpy",
    "numba",
    "gensim",
    "mecab-python3",
    "unidic-lite",
)


@cache
def _versions() -> str:
    from importlib.metadata import version

    found = {name: version(name) for name in _LIBRARIES}
    return json.dumps({"python": sys.version.split()[0], **found})


def next_id(connection: DuckDBPyConnection) -> int:
    return int(connection.execute("SELECT nextval('step_ids')").fetchall()[0][0])


def record(connection: DuckDBPyConnection, step_id: int, step: Step, seconds: float) -> None:
    """A step computed from generated data is itself generated."""
    connection.execute(
        "INSERT INTO steps SELECT $id, $kind, $name, $settings, $seed, $versions, $finished,"
        " $seconds, $needs, $fingerprint, $generated OR coalesce(bool_or(is_generated), false)"
        " FROM steps WHERE list_contains($needs::INTEGER[], step_id)",
        {
            "id": step_id,
            "kind": step.kind,
            "name": step.name,
            "settings": step.settings_json,
            "seed": getattr(step.settings, "seed", None),
            "versions": _versions(),
            "finished": datetime.now(UTC).replace(tzinfo=None, microsecond=0),
            "seconds": seconds,
            "needs": list(step.needs),
            "fingerprint": step.fingerprint,
            "generated": step.is_generated,
        },
    )
    if step.sources:
        connection.execute(
            "INSERT INTO step_sources SELECT ?, unnest(?), unnest(?), unnest(?)",
            [
                step_id,
                [source.label for source in step.sources],
                [source.digest for source in step.sources],
                [source.path and str(source.path) for source in step.sources],
            ],
        )


def changes(connection: DuckDBPyConnection, stored: int, step: Step) -> str | None:
    """How the stored step was made differently, in words; None if it is the same."""
    [(fingerprint, settings)] = connection.execute(
        "SELECT fingerprint, settings FROM steps WHERE step_id = ?", [stored]
    ).fetchall()
    if fingerprint == step.fingerprint:
        return None
    old, new = json.loads(settings), json.loads(step.settings_json)
    changed = [f"{key} {old.get(key)}, not {new[key]}" for key in new if old.get(key) != new[key]]
    return (
        "with " + "; ".join(changed) if changed and old.keys() == new.keys() else "from other input"
    )


def delete(connection: DuckDBPyConnection, step_ids: Sequence[int]) -> tuple[str, ...]:
    doomed = set(step_ids)
    labels = []
    # A step needs only earlier ones, so one pass finds all that depends on these.
    for step_id, kind, name, needs in connection.execute(
        "SELECT step_id, kind, name, needs FROM steps ORDER BY step_id"
    ).fetchall():
        if step_id in doomed or doomed.intersection(needs):
            doomed.add(step_id)
            labels.append(label(kind, name))
    if not labels:
        return ()
    own = {table.name for table in definitions.tables()}
    for (table,) in connection.execute(
        "SELECT table_name FROM duckdb_columns() WHERE column_name = 'step_id'"
        " AND database_name = current_database() AND schema_name = 'main'"
    ).fetchall():
        if table in own:
            connection.execute(f"DELETE FROM {table} WHERE step_id IN {tuple(sorted(doomed))}")
    return tuple(labels)
