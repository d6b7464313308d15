"""Records how each step was made, and drops a step when one of its inputs has changed."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from typing import TYPE_CHECKING

from kotokura.warehouse import definitions, erasing
from kotokura.warehouse.quoting import literal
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
def _versions() -> dict[str, str]:
    from importlib.metadata import version

    return {"python": sys.version.split()[0], **{name: version(name) for name in _LIBRARIES}}


def next_id(connection: DuckDBPyConnection) -> int:
    return int(connection.execute("SELECT nextval('step_ids')").fetchall()[0][0])


def record(connection: DuckDBPyConnection, step_id: int, step: Step, seconds: float) -> None:
    """A step computed from generated data is itself generated."""
    needs = []
    if step.inputs:
        read = ", ".join(f"({literal(kind)}, {literal(name)})" for kind, name in step.inputs)
        inputs = f"(VALUES {read}) AS inputs (kind, name)"
        needs = connection.execute(
            f"SELECT step_id, is_generated FROM steps JOIN {inputs} USING (kind, name) ORDER BY 1"
        ).fetchall()
        states = _states(each.kind for each in step.inputs)
        connection.execute(
            f"INSERT INTO step_inputs SELECT {step_id:d}, kind, name, state FROM {inputs}"
            f" LEFT JOIN {states} USING (kind, name)"
        )
    ids = [needed_id for needed_id, _ in needs]
    has_generated_input = any(is_generated for _, is_generated in needs)
    digests = [source.digest for source in step.sources]
    connection.execute(
        "INSERT INTO steps VALUES ($id, $kind, $name, $settings, $seed, $versions, $finished,"
        " $seconds, $needs, $fingerprint, $generated)",
        {
            "id": step_id,
            "kind": step.kind,
            "name": step.name,
            "settings": step.settings_json,
            "seed": getattr(step.settings, "seed", None),
            "versions": json.dumps({**_versions(), "rules": step.rules}),
            "finished": datetime.now(UTC).replace(tzinfo=None, microsecond=0),
            "seconds": seconds,
            "needs": ids,
            "fingerprint": sha256(
                json.dumps([digests, step.settings_json, ids]).encode()
            ).hexdigest(),
            "generated": step.is_generated or has_generated_input,
        },
    )
    if step.sources:
        connection.execute(
            "INSERT INTO step_sources SELECT ?, unnest(?), unnest(?), unnest(?)",
            [
                step_id,
                [source.label for source in step.sources],
                digests,
                [str(source.path) if source.path else None for source in step.sources],
            ],
        )


def delete(connection: DuckDBPyConnection, step_ids: Sequence[int]) -> tuple[str, ...]:
    """Remove these steps and all that are stale, or become so. Returns their labels."""
    labels: dict[int, str] = {}
    doomed = list(step_ids) or _stale(connection)
    while doomed:
        among = f"step_id IN ({', '.join(f'{each:d}' for each in doomed)})"
        for step_id, kind, name in connection.execute(
            f"SELECT step_id, kind, name FROM steps WHERE {among}"
        ).fetchall():
            labels[step_id] = label(kind, name)
        for table in definitions.tables_of_facts():
            connection.execute(f"DELETE FROM {table} WHERE {among}")
        doomed = _stale(connection)
    if labels:
        connection.execute(definitions.load("forget_words"))
        erasing.request(connection)
    return tuple(labels[step_id] for step_id in sorted(labels))


def _stale(connection: DuckDBPyConnection) -> list[int]:
    kinds = connection.execute("SELECT DISTINCT kind FROM step_inputs").fetchall()
    if not kinds:
        return []
    states = _states(row[0] for row in kinds)
    rows = connection.execute(
        f"SELECT DISTINCT step_id FROM step_inputs AS read LEFT JOIN {states} AS now"
        " USING (kind, name) WHERE read.state IS DISTINCT FROM now.state"
    ).fetchall()
    return [row[0] for row in rows]


def _states(kinds: Iterable[str]) -> str:
    """The states of only these kinds of input. Some other kinds are slow to compute."""
    return f"(FROM input_states WHERE kind IN ({', '.join(map(literal, kinds))}))"
