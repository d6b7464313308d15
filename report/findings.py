"""The papers' claims, tested on the warehouse's data and put into words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, overload

from kotokura.etl.analogy.settings import NEGATION, Method
from kotokura.report import candidates, rows, run_summary, runs
from kotokura.report.document import INDENT, Block, Document, Gap, Heading, Line, Paragraph
from kotokura.report.finding import Finding, as_table, read_findings
from kotokura.report.runs import Run
from kotokura.report.tables import Columns
from kotokura.warehouse import Warehouse, catalogue, sharing
from kotokura.warehouse.advice import command, option_name
from kotokura.warehouse.catalogue import Filters

# With more runs than this, one table of their scores is shown in place of a section for each.
# Of the layers of a family, only one gets a section.
_MOST_RUNS = 6
_OVERVIEW = [
    "pair_set", "model", "mean_points", "mean_points_low", "mean_points_high", "baseline",
    "gain", "gain_low", "gain_high", "coverage", "candidates", "caveat",
]  # fmt: skip

Record = dict[str, Any]


@dataclass(frozen=True)
class Section:
    """The findings about one model on one pair set, or about one study."""

    title: str
    summary: list[str]
    findings: list[Finding]
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, repr=False)
class Findings(Document, Sequence[Finding]):
    """A sequence of `Finding`s. Printed, it is what `kotokura report` prints."""

    rows: list[Finding]
    sections: list[Section]
    overview: Columns | None
    notice: str | None
    hints: tuple[str, ...]
    remarks: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, index: int) -> Finding: ...

    @overload
    def __getitem__(self, index: slice) -> list[Finding]: ...

    def __getitem__(self, index: int | slice) -> Finding | list[Finding]:
        return self.rows[index]

    def blocks(self) -> Iterator[Block]:
        if self.overview:
            yield from rows.compact(self.overview)
            yield Gap()
        for remark in self.remarks:
            yield Paragraph(remark)
            yield Gap()
        if self.notice:
            yield Line(self.notice)
            yield Gap()
        for section in self.sections:
            yield Heading(section.title)
            for sentence in section.summary:
                yield Paragraph(sentence, INDENT)
            yield Gap()
            yield as_table(section.findings)
            yield Gap()
            if section.notes:
                yield from (Paragraph(note, INDENT) for note in section.notes)
                yield Gap()


def findings(warehouse: Warehouse, filters: Filters = Filters()) -> Findings:
    found = _read(warehouse, filters)
    asked = _asked(warehouse, filters)
    leading = [run for run in asked if not run.is_other_layer]
    has_overview = _is_other_method(filters) or len(leading) < len(asked) or len(asked) > _MOST_RUNS
    scores = _scores(warehouse, filters)
    overview = _overview(scores, filters) if scores and has_overview else None
    shown = _study_sections(warehouse, found, filters)
    hints = []
    if _is_other_method(filters):
        hints.append(f"The claims about analogies are tested only by {Method.ADD}.")
    elif len(leading) > _MOST_RUNS:
        hints.append(
            "To test the paper's claims, choose a few of these with"
            f" {option_name('model')} and {option_name('pair_set')}."
        )
    else:
        shown = _analogy_sections(warehouse, found, asked, scores) + shown
    if shown:
        hints.append(
            "A claim is supported if all of its 95% interval is above the threshold."
            f" {command('report', 'findings')} says what each estimate measures."
        )
    if not hints:
        missing = "No findings fit this choice" if filters.given() else "No findings yet"
        hints.append(f"{missing}. {command('status')} says what to run next.")
    notice = catalogue.generated_notice(warehouse)
    return Findings(found, shown, overview, notice, tuple(hints), _remarks(warehouse, scores))


def sections(warehouse: Warehouse, filters: Filters) -> list[Section]:
    """All sections, however many there are, but for each family only its middle layer."""
    found = _read(warehouse, filters)
    asked, scores = _asked(warehouse, filters), _scores(warehouse, filters)
    about_analogies = _analogy_sections(warehouse, found, asked, scores)
    return about_analogies + _study_sections(warehouse, found, filters)


def remarks(warehouse: Warehouse, filters: Filters) -> tuple[str, ...]:
    """What a reader must know before comparing the sections."""
    return _remarks(warehouse, _scores(warehouse, filters))


def _is_other_method(filters: Filters) -> bool:
    return filters.method not in (None, Method.ADD)


def _read(warehouse: Warehouse, filters: Filters) -> list[Finding]:
    """The view has no column `method`: all of its rows about analogies are by 3cosadd."""
    found = read_findings(warehouse, filters)
    return [each for each in found if each.study] if _is_other_method(filters) else found


def _asked(warehouse: Warehouse, filters: Filters) -> list[Run]:
    """The runs that have findings."""
    if filters.study or filters.relation:
        return []
    return [run for run in runs.ranked(warehouse, filters) if run.method == Method.ADD]


def _scores(warehouse: Warehouse, filters: Filters) -> list[Record]:
    if filters.study or filters.relation:
        return []
    scores = sharing.records(warehouse, "analogy_scores", filters)
    return [score for score in scores if score["method"] == (filters.method or Method.ADD)]


def _overview(scores: list[Record], filters: Filters) -> Columns:
    """The scores of all runs, for when not each of them gets a section."""
    names = ["method", *_OVERVIEW] if _is_other_method(filters) else _OVERVIEW
    return [(name, [score[name] for score in scores]) for name in names]


def _remarks(warehouse: Warehouse, scores: list[Record]) -> tuple[str, ...]:
    """A model that lacks the words has no score to compare."""
    return tuple(candidates.remarks(warehouse, [each for each in scores if not each["caveat"]]))


def _analogy_sections(
    warehouse: Warehouse, found: list[Finding], asked: list[Run], scores: list[Record]
) -> list[Section]:
    run_of = {(run.model, run.pair_set): run for run in asked}
    score_of = {(score["model"], score["pair_set"]): score for score in scores}
    about_analogies = [each for each in found if each.pair_set]
    about_analogies.sort(key=lambda each: each.pair_set != NEGATION)
    made = []
    by_run = groupby(about_analogies, lambda each: (each.model, each.pair_set))
    for (model, pair_set), group in by_run:
        own, summary = list(group), []
        # An experiment has findings even if its model's own run was dropped.
        if run := run_of.get((model, pair_set)):
            if run.is_other_layer:
                continue
            summary = run.layer_notes + run_summary.summary(
                warehouse, score_of[model, pair_set], own
            )
        made.append(Section(f"{model} on {pair_set}", summary, own, run_summary.notes(own)))
    return made


def _study_sections(warehouse: Warehouse, found: list[Finding], filters: Filters) -> list[Section]:
    made = []
    for study in dict.fromkeys(each.study for each in found if each.study):
        own = [each for each in found if each.study == study]
        own.sort(key=lambda each: each.test_number)
        chosen = Filters(study=study, relation=filters.relation)
        summary = [_gold(row) for row in sharing.records(warehouse, "gold_counts", chosen)]
        if any(each.model for each in own):
            summary += candidates.of_retrievers(warehouse, study)
        made.append(Section(f"Study {study}", summary, own))
    return made


def _gold(counts: dict[str, Any]) -> str:
    line = f"{counts['relation']}: {counts['pairs']:,} gold pairs for {counts['stimuli']:,} stimuli"
    line += "." if counts["basis"] == "both" else f", by {counts['basis']} alone."
    if counts["unjudged"]:
        line += f" Repeated pairs that nobody has judged: {counts['unjudged']:,}."
    return line
