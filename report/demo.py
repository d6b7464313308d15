"""The short account that the demo gives to a newcomer. `findings` has every test."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from kotokura.report.document import INDENT, Block, Gap, Line, Paragraph
from kotokura.report.findings import Finding, Section
from kotokura.report.results import Result, took
from kotokura.report.tables import Columns, Table
from kotokura.warehouse.errors import counted

NOTICE = "Generated data, not real text or people: the corpus, the subjects and the lexicons."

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


class Stage(Result):
    """One line for a stage that went as usual. Anything dropped or in doubt is told in full."""

    def blocks(self) -> Iterator[Block]:
        if self.dropped or any(step.doubt for step in self.steps):
            yield from super().blocks()
            return
        kind = self.steps[0].label.split()[0]
        if all(step.reused for step in self.steps):
            yield Line(f"{_STAGES[kind]}: reused from an earlier run.")
        else:
            yield Line(f"{_STAGES[kind]}{took(sum(step.seconds for step in self.steps))}.")


@dataclass(frozen=True, repr=False, kw_only=True)
class Digest(Result):
    """Printed, it gives each claim's verdict in place of the steps."""

    sections: list[Section]

    def blocks(self) -> Iterator[Block]:
        yield Paragraph(NOTICE)
        for section in self.sections:
            yield Gap()
            yield from section.introduction()
            yield _verdicts(section.findings)


def _verdicts(findings: list[Finding]) -> Table:
    by_claim: dict[str, Counter[str]] = {}
    for each in findings:
        by_claim.setdefault(each.claim, Counter())[each.verdict] += 1
    columns: Columns = [
        ("the paper's claim", list(by_claim)),
        ("verdict here", [_tally(verdicts) for verdicts in by_claim.values()]),
    ]
    return Table(columns, indent=INDENT)


def _tally(verdicts: Counter[str]) -> str:
    if verdicts.total() == 1:
        return next(iter(verdicts))
    return ", ".join(
        f"{verdict} in {counted(tests, 'test')}" for verdict, tests in verdicts.items()
    )
