"""The papers' claims, tested on the warehouse's data and put into words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from itertools import groupby
from typing import Any, overload

from kotokura.etl.analogy.settings import Method
from kotokura.report import rows
from kotokura.report.document import INDENT, Block, Document, Gap, Heading, Line, Paragraph
from kotokura.report.tables import Columns, Table
from kotokura.report.wording import number, with_interval
from kotokura.warehouse import Warehouse, catalogue, sharing
from kotokura.warehouse.advice import command, option_name
from kotokura.warehouse.catalogue import Filters

# With more runs than this, one table of their scores is shown in place of a section for each.
_MOST_RUNS = 6


@dataclass(frozen=True)
class Finding:
    """One test of one claim: a row of the view `findings`.

    A claim about negation has a `model` and a `pair_set`. A claim about people has a `study`.
    The interval from `estimate_low` to `estimate_high` is 95%. `published` is the paper's value.
    """

    paper: str
    claim_number: int
    test_number: int
    claim: str
    verdict: str
    measure: str | None
    estimate: float | None
    estimate_low: float | None
    estimate_high: float | None
    published: float | None
    threshold: float | None
    model: str | None
    rival: str | None
    pair_set: str | None
    study: str | None
    relation: str | None
    is_generated: bool

    @property
    def estimate_text(self) -> str:
        return with_interval(self.estimate, self.estimate_low, self.estimate_high)


@dataclass(frozen=True)
class Section:
    """The findings about one model on one pair set, or about one study."""

    title: str
    summary: list[str]
    findings: list[Finding]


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
            yield _table(section.findings)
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
            f"Intervals are 95%. {command('report', 'findings')} also says what each estimate"
            " measures."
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
    found = [
        Finding(**{field.name: row[field.name] for field in fields(Finding)})
        for row in sharing.records(warehouse, "findings", filters)
    ]
    return [each for each in found if each.study] if _is_other_method(filters) else found


def _overview(warehouse: Warehouse, filters: Filters) -> Columns | None:
    """The scores of all runs, if they are too many for a section each or have no findings."""
    if filters.study or filters.relation:
        return None
    chosen = Filters(filters.model, filters.pair_set, filters.method)
    runs = sharing.records(warehouse, "analogy_runs", chosen)
    shown = "pair_set, model, COLUMNS('^mean_points'), baseline, coverage, caveat"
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
    by_run = groupby(about_analogies, lambda each: (each.model, each.pair_set))
    return [
        Section(f"{model} on {pair_set}", _score(warehouse, scores[model, pair_set]), list(group))
        for (model, pair_set), group in by_run
    ]


def _score(warehouse: Warehouse, score: dict[str, Any]) -> list[str]:
    answered = f"{score['answered']:,} of {score['questions']:,} questions"
    if score["caveat"]:
        run = Filters(score["model"], score["pair_set"])
        coverage = sharing.records(warehouse, "pair_coverage", run)
        causes = [row["caveat"] for row in coverage if row["caveat"]]
        return [f"No fair score: the model has the words for only {answered}.", *causes]
    mean = with_interval(score["mean_points"], score["mean_points_low"], score["mean_points_high"])
    summary = [
        f"Mean points {mean}, against {number(score['baseline'] or 0)} for the nearest"
        f" neighbour alone. The model has the words for {answered}."
    ]
    for row in sharing.records(warehouse, "pair_selection", Filters(pair_set=score["pair_set"])):
        if row["passed_over"]:
            summary.append(
                f"Of the {row['pairs']} commonest words, {row['passed_over']} were passed over,"
                " mostly for a rare or missing answer."
            )
    return summary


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


def _table(found: list[Finding]) -> Table:
    columns: Columns = [
        ("claim", [_claim(each) for each in found]),
        ("estimate", [each.estimate_text for each in found]),
        ("paper", [each.published for each in found]),
        ("verdict", [each.verdict for each in found]),
    ]
    return Table(columns, indent=INDENT)


def _claim(finding: Finding) -> str:
    """The claim, and in brackets the relation and the retrievers that it was tested on."""
    about = []
    if finding.relation:
        about.append(finding.relation)
    if finding.study and finding.model:
        about.append(f"{finding.model} over {finding.rival}" if finding.rival else finding.model)
    claim = f"{finding.claim_number}. {finding.claim}"
    return f"{claim} ({', '.join(about)})" if about else claim
