"""One test of one claim, and how several are laid out as a table."""

from dataclasses import dataclass, fields

from kotokura.report.document import INDENT
from kotokura.report.tables import Columns, Table
from kotokura.report.wording import number, with_interval
from kotokura.warehouse import Warehouse, sharing
from kotokura.warehouse.catalogue import Filters


@dataclass(frozen=True)
class Finding:
    """One test of one claim: a row of the view `findings`.

    A claim about analogies has a `model` and a `pair_set`. A claim about people has a `study`.
    The interval from `estimate_low` to `estimate_high` is 95%. The `verdict` is supported if all of
    it is above `threshold`, contradicted if all is below, else inconclusive or too little data.
    `placebo` is the same estimate with meaningless offsets. `published` is the paper's value.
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
    published_from: str | None
    threshold: float | None
    placebo: float | None
    placebo_verdict: str | None
    caveat: str | None
    model: str | None
    rival: str | None
    pair_set: str | None
    study: str | None
    relation: str | None
    is_generated: bool

    @property
    def estimate_text(self) -> str:
        return with_interval(self.estimate, self.estimate_low, self.estimate_high)

    @property
    def placebo_text(self) -> str:
        if self.placebo is None:
            return ""
        return number(self.placebo) + (" passes" if self.placebo_verdict == "supported" else "")

    @property
    def tested_on(self) -> str:
        """The relation and the retrievers, where the claim does not name them itself."""
        about = []
        if self.relation and self.relation not in self.claim:
            about.append(self.relation)
        if self.study and self.model:
            about.append(f"{self.model} over {self.rival}" if self.rival else self.model)
        return ", ".join(about)


def read_findings(warehouse: Warehouse, filters: Filters) -> list[Finding]:
    columns = ", ".join(field.name for field in fields(Finding))
    rows = sharing.shared(warehouse, "findings", filters).project(columns)
    return [Finding(*row) for row in rows.fetchall()]


def as_table(found: list[Finding]) -> Table:
    """Analogies have a placebo, and studies the paper's value."""
    thresholds = ["" if each.threshold is None else f"{each.threshold:g}" for each in found]
    columns: Columns = [
        ("claim", [_claim(each) for each in found]),
        ("estimate", [each.estimate_text for each in found]),
        ("above", thresholds),
        ("verdict", [each.verdict for each in found]),
    ]
    if any(each.pair_set for each in found):
        columns.append(("placebo", [each.placebo_text for each in found]))
    else:
        columns.append(("paper", [each.published for each in found]))
    return Table(columns, right=["above"], indent=INDENT)


def _claim(finding: Finding) -> str:
    claim = f"{finding.claim_number}. {finding.claim}"
    return f"{claim} ({finding.tested_on})" if finding.tested_on else claim
