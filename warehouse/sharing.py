"""The one place that decides what may leave the warehouse.

The page, the figures and the default export are made for sharing. They hold no subject's id, name
or reason for exclusion, and no name or path of a file. What is not listed here stays inside.
"""

from __future__ import annotations

import json
from collections import Counter
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from kotokura.warehouse import catalogue
from kotokura.warehouse.catalogue import Filters
from kotokura.warehouse.errors import KotokuraError, counted
from kotokura.warehouse.quoting import literal
from kotokura.warehouse.steps import as_json
from kotokura.warehouse.warehouse import Warehouse

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

_PRIVATE_COLUMNS = {"subject", "batch", "source", "path", "state", "secret"}
# These steps are named after what they made. Others are named after a file or a person.
_PUBLIC_NAMES = {
    "corpus", "model", "pair-set", "analogies", "lexicon", "study", "spellings", "design",
    "retrieval", "experiment",
}  # fmt: skip
# The names of all other kinds start with their study's.
_WITHOUT_STUDY = {"corpus", "model", "pair-set", "analogies", "experiment", "lexicon"}
# Settings that are numbers or switches are shared, and of those that are text only these.
_PUBLIC_TEXT = {
    "trainer", "architecture", "context", "markup", "encoding", "relation", "layer", "prompt",
}  # fmt: skip


def default_names() -> list[str]:
    """What is exported when nothing is named: no bulk table, and no subject's raw answers."""
    return sorted(name for name, each in catalogue.own().items() if "result" in each.tags)


def shared(
    warehouse: Warehouse, name: str, filters: Filters = Filters(), *, strict: bool = False
) -> DuckDBPyRelation:
    """A table's or view's rows, for something that kotokura chose to show."""
    rows = named(warehouse, name, filters, strict=strict)
    if is_private(rows):
        raise ValueError(f"{name} has private columns, and cannot be shared")
    return rows


def records(warehouse: Warehouse, name: str, filters: Filters = Filters()) -> list[dict[str, Any]]:
    """`shared`, as a dict per row."""
    return catalogue.as_records(shared(warehouse, name, filters))


def named(warehouse: Warehouse, name: str, filters: Filters, *, strict: bool) -> DuckDBPyRelation:
    """A table's or view's rows, for a user who asked to export it. They may be private."""
    if name.lower() == "study_secrets":
        raise KotokuraError("study_secrets is never exported: it would undo the subjects' codes.")
    rows = catalogue.select(warehouse, name, filters, strict=strict)
    if name.lower() != "steps":
        return rows
    # The table `steps` is exported without private names, settings and fingerprints.
    values = "".join(
        f", ({step['step_id']:d}, {literal(step['name'])}, {literal(step['settings'])})"
        for step in steps(warehouse, filters.study)
    )
    return warehouse.connection.sql(
        "SELECT steps.* REPLACE (shown.name AS name, shown.settings AS settings,"
        " NULL::VARCHAR AS fingerprint) FROM steps JOIN"
        f" (VALUES (NULL::INTEGER, '', ''){values}) AS shown (step_id, name, settings)"
        " USING (step_id) ORDER BY step_id"
    )


def is_private(rows: DuckDBPyRelation) -> bool:
    return not _PRIVATE_COLUMNS.isdisjoint(rows.columns)


def steps(warehouse: Warehouse, study: str | None = None) -> list[dict[str, Any]]:
    """`catalogue.steps` without what is private. With a `study`, other studies are left out."""
    numbers: Counter[tuple[str, str]] = Counter()
    shown = []
    for step in catalogue.steps(warehouse):
        kind, name = step["kind"], step["name"]
        own_study = name.partition("/")[0]
        if study not in (None, own_study) and kind not in _WITHOUT_STUDY:
            continue
        if kind not in _PUBLIC_NAMES:
            numbers[kind, own_study] += 1
            name = f"{own_study}/#{numbers[kind, own_study]}"
        shown.append(
            {key: step[key] for key in ("step_id", "kind", "versions", "finished_at", "seconds")}
            | {
                "name": name,
                "settings": as_json(_settings(json.loads(step["settings"]))),
                "sources": _sources(step["sources"], step["paths"]),
            }
        )
    return shown


def _settings(settings: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _settings(value) if isinstance(value, dict) else value
        for key, value in settings.items()
        if isinstance(value, dict | int | float) or key in _PUBLIC_TEXT
    }


def _sources(labels: list[str], paths: list[str | None]) -> list[str]:
    """Files are counted, and a download shows only its host. A hub model keeps its name."""
    others = [
        urlsplit(label).hostname or label
        for label, path in zip(labels, paths, strict=True)
        if path is None
    ]
    files = len(paths) - len(others)
    local = [counted(files, "file")] if files else []
    return [*local, *dict.fromkeys(others)]
