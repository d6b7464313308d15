"""What a warehouse holds, and what to run next."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kotokura.etl.analogy.settings import NEGATION
from kotokura.etl.experiments.settings import FEWEST_TO_HALVE, FEWEST_TO_SAMPLE
from kotokura.etl.languages import language_of
from kotokura.etl.languages.language import PairRule
from kotokura.etl.running import rules
from kotokura.report.document import INDENT, Block, Document, Gap, Heading, Line, Paragraph
from kotokura.report.steps import StepLine, step_lines
from kotokura.report.tables import Table
from kotokura.warehouse import Warehouse, catalogue, definitions, erasing, schema
from kotokura.warehouse.advice import (
    FOLDER,
    NAME,
    PATH,
    SOURCE,
    WORD,
    command,
    command_text,
    option,
)
from kotokura.warehouse.errors import counted, listed
from kotokura.warehouse.reuse import rules_in
from kotokura.warehouse.steps import label

_HEADERS = ("kind", "name", "finished (UTC)", "seconds", "made from")


@dataclass(frozen=True, repr=False)
class Status(Document):
    """Printed, it is what `kotokura status` prints. The table `steps` has the same facts whole."""

    path: Path
    megabytes: float
    notice: str | None
    corpus: str | None
    steps: list[StepLine]
    caveats: list[str]
    next_commands: list[str]
    hints: tuple[str, ...] = ()

    def blocks(self) -> Iterator[Block]:
        yield Heading(f"{self.path} ({self.megabytes:,.1f} MB)")
        if self.notice:
            yield Paragraph(self.notice)
        if self.corpus:
            yield Line(self.corpus)
        if self.steps:
            columns = [
                (name, [step[at] for step in self.steps]) for at, name in enumerate(_HEADERS)
            ]
            yield Gap()
            yield Table(columns, right=["seconds"])
        for caveat in self.caveats:
            yield Gap()
            yield Paragraph(caveat)
        yield Gap()
        yield Heading("Next:")
        for each in self.next_commands:
            yield Line(each, INDENT)


def status(warehouse: Warehouse) -> Status:
    steps = catalogue.steps(warehouse)
    return Status(
        warehouse.path,
        megabytes=warehouse.path.stat().st_size / 1e6,
        notice=catalogue.generated_notice(warehouse),
        corpus=_corpus_size(warehouse),
        steps=step_lines(steps),
        caveats=list(_caveats(warehouse, steps)),
        next_commands=_next_commands(warehouse, {step["kind"] for step in steps}),
    )


def _corpus_size(warehouse: Warehouse) -> str | None:
    found = warehouse.rows("SELECT documents, words, distinct_words FROM corpora")
    if not found:
        return None
    [(documents, words, distinct)] = found
    return f"{counted(documents, 'document')}, {counted(words, 'word')}, {distinct:,} distinct."


def _caveats(warehouse: Warehouse, steps: list[dict[str, Any]]) -> Iterator[str]:
    pair_rules = language_of(warehouse).pair_rules()
    older = [
        label(step["kind"], step["name"])
        for step in steps
        if _has_older_rules(step, pair_rules.get(step["name"]))
    ]
    if older:
        yield (
            f"Made by older rules, and still usable: {listed(older)}. Their commands compute them"
            f" again with {option(replace=True)}."
        )
    if _is_migrated(warehouse) and erasing.is_pending(warehouse.connection):
        eraser = "Closing the warehouse" if warehouse.is_writable else command("upgrade")
        yield f"Dropped rows may still be in the file's bytes. {eraser} erases them."


def _has_older_rules(step: dict[str, Any], pair_rule: PairRule | None) -> bool:
    current = rules.current(step["kind"], pair_rule, has_sources=bool(step["sources"]))
    return rules_in(step["versions"]) != current


def _is_migrated(warehouse: Warehouse) -> bool:
    return schema.version(warehouse.connection) == len(definitions.migrations())


def _next_commands(warehouse: Warehouse, kinds: set[str]) -> list[str]:
    """`kinds` are those of the stored steps."""
    if not _is_migrated(warehouse):
        return [command_text("upgrade")]
    if not kinds:
        return [command_text("build", SOURCE), command_text("load recollection", PATH, study=NAME)]
    return [
        *_next_for_analogies(warehouse, kinds),
        *_next_experiments(warehouse),
        *_next_for_studies(warehouse, kinds),
        *_next_for_reading(kinds),
    ]


def _next_for_analogies(warehouse: Warehouse, kinds: set[str]) -> Iterator[str]:
    if "corpus" in kinds and "model" not in kinds:
        yield command_text("train")
    unasked = warehouse.rows("SELECT model FROM models EXCEPT SELECT model FROM analogy_ranks")
    without_placebo = warehouse.rows(
        "SELECT model, pair_set FROM analogy_runs GROUP BY ALL"
        " HAVING bool_or(method = paper_method()) AND NOT bool_or(method = 'placebo')"
    )
    if "model" in kinds and "pair-set" not in kinds:
        yield command_text("load pairs", PATH)
    elif unasked or without_placebo:
        yield command_text("run analogies")


def _next_experiments(warehouse: Warehouse) -> Iterator[str]:
    """Those that have not been run, if a model was trained here and negation has pairs for them."""
    if not warehouse.rows("FROM models WHERE is_trained_on_corpus(seed)"):
        return
    [(rarer_word, answer)] = warehouse.rows(
        "SELECT max(least(word_occurrences, answer_occurrences)), max(answer_occurrences)"
        f" FROM pair_frequencies WHERE pair_set = '{NEGATION}'"
    )
    is_possible = {
        "contexts": (rarer_word or 0) >= FEWEST_TO_HALVE,
        "frequency": (answer or 0) >= FEWEST_TO_SAMPLE,
    }
    done = warehouse.column("SELECT experiment FROM experiments")
    for name in is_possible:
        if is_possible[name] and name not in done:
            yield command_text(f"run experiment {name}")


def _next_for_studies(warehouse: Warehouse, kinds: set[str]) -> Iterator[str]:
    without_judgments = warehouse.column(
        "SELECT study FROM batches GROUP BY study"
        " HAVING bool_and(weight_kind = 'recollection') ORDER BY study"
    )
    for study in without_judgments:
        if "design" in kinds:
            yield command_text("load relevancy", PATH, study=study)
        else:
            yield command_text("sheets relevancy", to=FOLDER, study=study)
    unranked = warehouse.rows(
        "SELECT study, retriever FROM studies, retrievers"
        " EXCEPT SELECT study, retriever FROM rankings"
    )
    if "study" in kinds and kinds.isdisjoint({"model", "lexicon"}):
        yield command_text("load thesaurus", PATH, name=NAME)
    elif unranked:
        yield command_text("run retrieval")


def _next_for_reading(kinds: set[str]) -> Iterator[str]:
    if kinds.isdisjoint({"analogies", "study"}):
        return
    yield command_text("report")
    if "analogies" in kinds:
        yield command_text("explain", WORD)
    yield command_text("export", to="report.html")
