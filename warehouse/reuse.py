"""Whether a stored step is the one that is asked for."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import MISSING, Field, dataclass, fields, is_dataclass
from typing import TYPE_CHECKING, Any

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
            return Verdict(doubt=OLDER_RULES)
        return other_input
    if rules_in(versions) != step.rules:
        return Verdict(doubt=OLDER_RULES)
    return Verdict(doubt=_VAGUE_SOURCE if any(each.is_vague for each in step.sources) else None)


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
