"""What `status` prints."""

import json
import shlex
from itertools import groupby

from kotokura.cli.messages import printable
from kotokura.cli.printing import print_table, print_wrapped
from kotokura.warehouse import Warehouse, catalogue, definitions, schema

_LISTED = 12


def print_status(warehouse: Warehouse) -> None:
    print(printable(f"{warehouse.path} ({warehouse.path.stat().st_size / 1e6:,.1f} MB)"))
    if notice := catalogue.generated_notice(warehouse):
        print_wrapped(notice)
    for corpus in warehouse.records("FROM corpora"):
        print("{documents:,} documents, {words:,} words, {distinct_words:,} distinct.".format(**corpus))
    steps = warehouse.records(
        "SELECT *, finished_at::VARCHAR AS finished, min(step_id) OVER (PARTITION BY kind) AS first,"
        " (SELECT list(source) FROM step_sources AS s WHERE s.step_id = steps.step_id) AS sources"
        " FROM steps ORDER BY first, step_id"
    )
    rows = []
    for kind, group in groupby(steps, lambda step: step["kind"]):
        alike = list(group)
        for step in alike[: _LISTED if len(alike) <= _LISTED else 3]:
            rows.append((kind, step["name"], step["finished"], f"{step['seconds']:.1f}", made_from(step)))
        if len(alike) > _LISTED:
            rows.append((kind, f"and {len(alike) - 3:,} more", "", "", "see `kotokura report steps`"))
    if rows:
        print()
        names = ("kind", "name", "finished (UTC)", "seconds", "made from")
        columns = zip(names, map(list, zip(*rows, strict=True)), strict=True)
        print_table(list(columns), right=["seconds"])
    print("\nNext:")
    for command in _next_commands(warehouse, {step["kind"] for step in steps}):
        print(printable(f"  kotokura {command}"))


def made_from(step: dict[str, object]) -> str:
    """A step's first sources, and the settings that have a value."""
    sources = step["sources"] if isinstance(step["sources"], list) else []
    settings = json.loads(str(step["settings"]))
    parts = sources[:2] + [f"{len(sources) - 2:,} more files"] * (len(sources) > 2)
    parts += [f"{key} {value}" for key, value in settings.items() if value not in (None, False, [])]
    return ", ".join(parts)


def _next_commands(warehouse: Warehouse, kinds: set[str]) -> list[str]:
    if schema.version(warehouse.connection) < len(definitions.migrations()):
        return ["upgrade"]
    if not kinds:
        return ["build SOURCE", "load recollection PATH --study NAME"]
    commands = ["train"] * ("corpus" in kinds and "model" not in kinds)
    if "model" in kinds and "pair-set" not in kinds:
        commands.append("load pairs PATH")
    elif warehouse.rows("SELECT model FROM models EXCEPT SELECT model FROM analogy_ranks"):
        commands.append("run analogies")
    for study in warehouse.column(
        "SELECT study FROM batches GROUP BY study HAVING max(weight_kind) = 'recollection' ORDER BY 1"
    ):
        start = "load relevancy PATH" if "design" in kinds else "sheets relevancy --to FOLDER"
        commands.append(f"{start} --study {shlex.quote(study)}")
    if "study" in kinds and not kinds & {"model", "lexicon"}:
        commands.append("load thesaurus PATH --name NAME")
    elif warehouse.rows(
        "SELECT study, retriever FROM studies, retrievers EXCEPT SELECT study, retriever FROM rankings"
    ):
        commands.append("run retrieval")
    if kinds & {"analogies", "study"}:
        commands += ["report", *["explain WORD"] * ("analogies" in kinds), "export --to report.html"]
    return commands
