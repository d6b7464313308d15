"""The short account that the demo gives to a newcomer. `findings` has every test."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from kotokura.report.document import INDENT, Block, Gap, Heading, Line, Paragraph
from kotokura.report.finding import Finding
from kotokura.report.findings import Section, sections
from kotokura.report.results import Result, took
from kotokura.report.tables import Columns, Table
from kotokura.warehouse import Outcome, Warehouse, catalogue
from kotokura.warehouse.catalogue import Filters
from kotokura.warehouse.errors import counted

_HOW_TO_READ = (
    "A claim is supported if all of its 95% interval agrees with it. The text was made to show"
    " the effects of frequency and context, so the claim about examples may fail."
)
# What each stage did, by the kind of its first step.
_STAGES = {
    "corpus": "Tokenized the text and found its verb pairs",
    "model": "Trained word2vec",
    "analogies": "Asked the analogies",
    "recollection": "Loaded the words that subjects wrote",
    "design": "Drew the pairs to be judged",
    "relevancy": "Loaded the subjects' judgments",
    "lexicon": "Loaded a thesaurus and a dictionary",
    "retrieval": "Had the model and the lexicons rank words",
}


@dataclass(frozen=True, repr=False, kw_only=True)
class Stage(Result):
    """One line for a stage that went as usual. Anything dropped or in doubt is told in full."""

    kind: str

    def blocks(self) -> Iterator[Block]:
        if self.dropped or any(step.doubt for step in self.steps):
            yield from super().blocks()
            return
        if all(step.reused for step in self.steps):
            yield Line(f"{_STAGES[self.kind]}: reused from an earlier run.")
        else:
            yield Line(f"{_STAGES[self.kind]}{took(sum(step.seconds for step in self.steps))}.")


@dataclass(frozen=True, repr=False, kw_only=True)
class Digest(Result):
    """Printed, it gives each claim's verdict in place of the steps."""

    notice: str
    sections: list[Section]

    def blocks(self) -> Iterator[Block]:
        yield Paragraph(f"{self.notice} {_HOW_TO_READ}")
        for section in self.sections:
            yield Gap()
            yield Heading(section.title)
            yield _verdicts(section.findings)


def stage(warehouse: Warehouse, steps: list[Outcome]) -> Stage:
    kind = warehouse.value("SELECT kind FROM steps WHERE step_id = ?", [steps[0].step_id])
    return Stage(steps, kind=kind)


def digest(warehouse: Warehouse, steps: list[Outcome]) -> Digest:
    """The notice names what is generated, since the user may have added real data to the file."""
    notice = catalogue.generated_notice(warehouse) or ""
    return Digest(steps, notice=notice, sections=sections(warehouse, Filters()))


def _verdicts(findings: list[Finding]) -> Table:
    by_claim: dict[str, Counter[str]] = {}
    for each in findings:
        by_claim.setdefault(each.claim, Counter())[each.verdict] += 1
    columns: Columns = [
        ("claim", list(by_claim)),
        ("verdict here", [_tally(verdicts) for verdicts in by_claim.values()]),
    ]
    return Table(columns, indent=INDENT)


def _tally(verdicts: Counter[str]) -> str:
    if verdicts.total() == 1:
        return next(iter(verdicts))
    return ", ".join(
        f"{verdict} in {counted(tests, 'test')}" for verdict, tests in verdicts.items()
    )
