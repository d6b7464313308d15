"""Whether a stored step is the one that is asked for."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import MISSING, Field, dataclass, fields, is_dataclass
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple

from kotokura.warehouse.steps import FIRST_RULES, Step, as_json

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

OLDER_RULES = "older rules made it"
_VAGUE_SOURCE = "nothing shows whether its download has changed"


@dataclass(frozen=True)
class Verdict:
    """Whether a stored step can be reused: it can, unless there are `changes`.

    `changes` says how it was made differently, as in "with epochs 5, not 15". `doubt` says why
    running a reusable step again might still give another result.
    """

    changes: str | None = None
    doubt: str | None = None


class StoredSource(NamedTuple):
    """A download that a stored step read, and the `day` on which that step ended."""

    label: str
    digest: str
    day: date


def stored_downloads(connection: DuckDBPyConnection, kind: str, name: str) -> list[StoredSource]:
    rows = connection.execute(
        "SELECT source, digest, finished_at::DATE FROM step_sources JOIN steps USING (step_id)"
        " WHERE kind = ? AND name = ? AND path IS NULL ORDER BY step_sources.rowid",
        [kind, name],
    ).fetchall()
    return [StoredSource(*row) for row in rows]


def judge(connection: DuckDBPyConnection, stored: int, step: Step) -> Verdict:
    [(settings, versions, digests, inputs)] = connection.execute(
        "SELECT settings, versions,"
        " (SELECT list(digest ORDER BY rowid) FROM step_sources WHERE step_id = $1),"
        " (SELECT list((kind, name)) FROM step_inputs WHERE step_id = $1)"
        " FROM steps WHERE step_id = $1",
        [stored],
    ).fetchall()
    other_input = Verdict("from other input")
    if set(inputs or ()) != set(step.inputs):
        return other_input
    if changed := list(_changed_settings(json.loads(settings), step.settings)):
        return Verdict("with " + "; ".join(changed))
    if (digests or []) != [source.digest for source in step.sources]:
        vaguer = [source.vaguer_digest or source.digest for source in step.sources]
        if digests == vaguer and "rules" not in json.loads(versions):
            return Verdict(doubt=_doubt(step, has_older_rules=True))
        return other_input
    return Verdict(doubt=_doubt(step, has_older_rules=rules_in(versions) != step.rules))


def _doubt(step: Step, *, has_older_rules: bool) -> str | None:
    """Of the sources' doubts only the first is told, since offline all would say the same."""
    doubts = [source.doubt for source in step.sources if source.doubt][:1]
    if has_older_rules:
        doubts.insert(0, OLDER_RULES)
    if not doubts and any(source.is_vague for source in step.sources):
        return _VAGUE_SOURCE
    return "; ".join(doubts) or None


def rules_in(versions: str) -> str:
    """The version of the rules, from the column `steps.versions`."""
    return str(json.loads(versions).get("rules", FIRST_RULES))


def _changed_settings(stored: dict[str, Any], settings: Any) -> Iterator[str]:
    """An option that did not exist then counts as having had its default."""
    for field in fields(settings) if settings else ():
        new = getattr(settings, field.name)
        if is_dataclass(new):
            yield from _changed_settings(stored.get(field.name) or {}, new)
            continue
        old = stored.get(field.name, _default_of(field))
        if json.loads(as_json(old)) != json.loads(as_json(new)):
            yield f"{field.name} {old}, not {new}"


def _default_of(field: Field[Any]) -> Any:
    if field.default_factory is not MISSING:
        return field.default_factory()
    return None if field.default is MISSING else field.default
