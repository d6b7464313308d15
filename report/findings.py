"""The papers' claims, tested on the warehouse's data and put into words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, overload

from kotokura.etl.analogy.settings import NEGATION, Method
from kotokura.report import rows, run_summary
from kotokura.report.document import INDENT, Block, Document, Gap, Heading, Line, Paragraph
from kotokura.report.finding import Finding, as_table, read_findings
from kotokura.report.tables import Columns
from kotokura.warehouse import Warehouse, catalogue, sharing
from kotokura.warehouse.advice import command, option_name
from kotokura.warehouse.catalogue import Filters

# With more runs than this, one table of their scores is shown in place of a section for each.
_MOST_RUNS = 6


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
    overview = _overview(warehouse, filters)
    shown = _study_sections(warehouse, found, filters)
    hints = []
    if _is_other_method(filters):
        hints.append(f"The claims about analogies are tested only by {Method.ADD}.")
    elif overview:
        hints.append(
            "To test the paper's claims, choose a few of these with"
            f" {option_name('model')} and {option_name('pair_set')}."
        )
    else:
        shown = _analogy_sections(warehouse, found) + shown
    if shown:
        hints.append(
            "A claim is supported if all of its 95% interval is above the threshold."
            f" {command('report', 'findings')} says what each estimate measures."
        )
    if not hints:
        missing = "No findings fit this choice" if filters.given() else "No findings yet"
        hints.append(f"{missing}. {command('status')} says what to run next.")
    return Findings(found, shown, overview, catalogue.generated_notice(warehouse), tuple(hints))


def sections(warehouse: Warehouse, filters: Filters) -> list[Section]:
    """All sections, however many there are."""
    found = _read(warehouse, filters)
    return _analogy_sections(warehouse, found) + _study_sections(warehouse, found, filters)


def _is_other_method(filters: Filters) -> bool:
    return filters.method not in (None, Method.ADD)


def _read(warehouse: Warehouse, filters: Filters) -> list[Finding]:
    """The view has no column `method`: all of its rows about analogies are by 3cosadd."""
    found = read_findings(warehouse, filters)
    return [each for each in found if each.study] if _is_other_method(filters) else found


def _overview(warehouse: Warehouse, filters: Filters) -> Columns | None:
    """The scores of all runs, if they are too many for a section each or have no findings."""
    if filters.study or filters.relation:
        return None
    chosen = Filters(filters.model, filters.pair_set, filters.method)
    runs = sharing.records(warehouse, "analogy_runs", chosen)
    shown = "pair_set, model, COLUMNS('^mean_points'), baseline, COLUMNS('^gain'), coverage, caveat"
    if _is_other_method(filters):
        scores = catalogue.select(warehouse, "analogy_scores", chosen).project(f"method, {shown}")
    elif sum(run["method"] == Method.ADD for run in runs) > _MOST_RUNS:
        scores = catalogue.select(warehouse, "analogy_scores", replace(chosen, method=Method.ADD))
        scores = scores.project(shown)
    else:
        return None
    columns, _ = rows.fetch(scores)
    return columns


def _analogy_sections(warehouse: Warehouse, found: list[Finding]) -> list[Section]:
    about_analogies = [each for each in found if each.pair_set]
    if not about_analogies:
        return []
    scores = {
        (score["model"], score["pair_set"]): score
        for score in sharing.records(warehouse, "analogy_scores")
        if score["method"] == Method.ADD
    }
    about_analogies.sort(key=lambda each: each.pair_set != NEGATION)
    by_run = groupby(about_analogies, lambda each: (each.model, each.pair_set))
    made = []
    for (model, pair_set), group in by_run:
        own = list(group)
        score = scores.get((model, pair_set))
        summary = run_summary.summary(warehouse, score, own) if score else []
        made.append(Section(f"{model} on {pair_set}", summary, own, run_summary.notes(own)))
    return made


def _study_sections(warehouse: Warehouse, found: list[Finding], filters: Filters) -> list[Section]:
    made = []
    for study in dict.fromkeys(each.study for each in found if each.study):
        own = [each for each in found if each.study == study]
        own.sort(key=lambda each: each.test_number)
        chosen = Filters(study=study, relation=filters.relation)
        summary = [_gold(row) for row in sharing.records(warehouse, "gold_counts", chosen)]
        made.append(Section(f"Study {study}", summary, own))
    return made


def _gold(counts: dict[str, Any]) -> str:
    line = f"{counts['relation']}: {counts['pairs']:,} gold pairs for {counts['stimuli']:,} stimuli"
    line += "." if counts["basis"] == "both" else f", by {counts['basis']} alone."
    if counts["unjudged"]:
        line += f" Repeated pairs that nobody has judged: {counts['unjudged']:,}."
    return line
