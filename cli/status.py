"""What `status` prints."""

import json
import shlex
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from kotokura.cli.messages import printable
from kotokura.cli.printing import print_table, print_wrapped
from kotokura.etl.running import rules
from kotokura.warehouse import Warehouse, catalogue, definitions, erasing, schema
from kotokura.warehouse.errors import listed
from kotokura.warehouse.reuse import rules_in
from kotokura.warehouse.steps import label

_LISTED = 12


def print_status(warehouse: Warehouse) -> None:
    print(printable(f"{warehouse.path} ({warehouse.path.stat().st_size / 1e6:,.1f} MB)"))
    if notice := catalogue.generated_notice(warehouse):
        print_wrapped(notice)
    for corpus in warehouse.records("FROM corpora"):
        print(
            "{documents:,} documents, {words:,} words, {distinct_words:,} distinct.".format(
                **corpus
            )
        )
    stored = catalogue.steps(warehouse)
    if rows := summary(stored):
        print()
        names = ("kind", "name", "finished (UTC)", "seconds", "made from")
        columns = zip(names, map(list, zip(*rows, strict=True)), strict=True)
        print_table(list(columns), right=["seconds"])
    for caveat in _caveats(warehouse, stored):
        print()
        print_wrapped(caveat)
    print("\nNext:")
    for command in _next_commands(warehouse, {step["kind"] for step in stored}):
        print(printable(f"  kotokura {command}"))


def _caveats(warehouse: Warehouse, stored: list[dict[str, Any]]) -> Iterator[str]:
    older = [
        label(step["kind"], step["name"])
        for step in stored
        if rules_in(step["versions"])
        != rules.current(step["kind"], step["name"], has_sources=bool(step["sources"]))
    ]
    if older:
        yield (
            f"Made by older rules, and still usable: {listed(older)}. Their commands compute them"
            " again with --replace."
        )
    if _is_migrated(warehouse) and erasing.is_pending(warehouse.connection):
        yield "Dropped rows may still be in the file's bytes. `kotokura upgrade` erases them."


def _is_migrated(warehouse: Warehouse) -> bool:
    return schema.version(warehouse.connection) == len(definitions.migrations())


def summary(stored: list[dict[str, Any]]) -> list[tuple[str, str, str, str, str]]:
    """Kind, name, date, seconds and origin. Results and batches are cut short if they are many."""
    rows = []
    for kind, group in groupby(stored, lambda step: step["kind"]):
        alike = list(group)
        shown = (
            alike if len(alike) <= _LISTED or kind in ("model", "lexicon", "study") else alike[:3]
        )
        rows += [
            (
                kind,
                step["name"],
                f"{step['finished_at']:%Y-%m-%d %H:%M}",
                f"{step['seconds']:.1f}",
                _origin(step),
            )
            for step in shown
        ]
        if more := len(alike) - len(shown):
            rows.append((kind, f"and {more:,} more", "", "", "see `kotokura report steps`"))
    return rows


def _origin(step: dict[str, Any]) -> str:
    sources, settings = step["sources"], json.loads(step["settings"])
    settings = settings.pop("table", {}) | settings
    parts = sources[:2] + [f"{len(sources) - 2:,} more files"] * (len(sources) > 2)
    parts += [
        f"{key} {value}"
        for key, value in settings.items()
        if value not in (None, []) and value is not False
    ]
    return ", ".join(parts)


def _next_commands(warehouse: Warehouse, kinds: set[str]) -> list[str]:
    if not _is_migrated(warehouse):
        return ["upgrade"]
    if not kinds:
        return ["build SOURCE", "load recollection PATH --study NAME"]
    commands = ["train"] * ("corpus" in kinds and "model" not in kinds)
    if "model" in kinds and "pair-set" not in kinds:
        commands.append("load pairs PATH")
    elif warehouse.rows("SELECT model FROM models EXCEPT SELECT model FROM analogy_ranks"):
        commands.append("run analogies")
    for study in warehouse.column(
        "SELECT study FROM batches GROUP BY 1 HAVING max(weight_kind) = 'recollection' ORDER BY 1"
    ):
        start = "load relevancy PATH" if "design" in kinds else "sheets relevancy --to FOLDER"
        commands.append(f"{start} --study {shlex.quote(study)}")
    if "study" in kinds and not kinds & {"model", "lexicon"}:
        commands.append("load thesaurus PATH --name NAME")
    elif warehouse.rows(
        "SELECT study, retriever FROM studies, retrievers"
        " EXCEPT SELECT study, retriever FROM rankings"
    ):
        commands.append("run retrieval")
    if kinds & {"analogies", "study"}:
        commands += [
            "report",
            *["explain WORD"] * ("analogies" in kinds),
            "export --to report.html",
        ]
    return commands
