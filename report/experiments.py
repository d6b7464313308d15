"""What `run experiment` says when it is done."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from kotokura.report import finding, measured
from kotokura.report.document import INDENT, Block, Gap, Heading, Paragraph
from kotokura.report.results import Result
from kotokura.report.tables import Columns, Table
from kotokura.report.wording import points, with_interval
from kotokura.warehouse import Outcome, Warehouse, catalogue
from kotokura.warehouse.advice import WORD, command
from kotokura.warehouse.catalogue import Filters

# How many of the pairs that gain most are listed.
_MOST_PAIRS = 10
_WHAT_A_VERDICT_NEEDS = (
    "A verdict needs ten pairs, or for a split two seeds. The gain also needs the words for half"
    " of the questions."
)


@dataclass(frozen=True, repr=False, kw_only=True)
class Experimented(Result):
    """Printed, it gives the experiment's verdict and effects after what was stored."""

    account: list[Block]

    def blocks(self) -> Iterator[Block]:
        yield from super().blocks()
        yield from self.account


def result_of(warehouse: Warehouse, outcomes: list[Outcome]) -> Experimented:
    """The last of the outcomes is the experiment's."""
    step_id = outcomes[-1].step_id
    [experiment] = warehouse.records(f"FROM experiments WHERE step_id = {step_id:d}")
    account: list[Block] = []
    if notice := catalogue.generated_notice(warehouse):
        account.append(Paragraph(notice))
    account += [Gap(), *_verdict(warehouse, experiment)]
    if experiment["hypothesis"]:
        account += _each_pair(warehouse, step_id)
    else:
        account += [Gap(), _effects(warehouse, step_id), *_leading_pairs(warehouse, step_id)]
    hint = f"Next: {command('explain', WORD)}, or {command('export', to='report.html')}."
    return Experimented(outcomes, account=account, hints=(hint,))


def _verdict(warehouse: Warehouse, experiment: dict[str, Any]) -> Iterator[Block]:
    """The gain of the offset, which is tested first, and the experiment's own test."""
    [(test_number, claim)] = warehouse.rows(
        "SELECT test_number, concat_ws(' ', claim, ?) FROM negation_tests WHERE predictor = ?",
        [experiment["hypothesis"], experiment["experiment"]],
    )
    found = finding.read_findings(warehouse, Filters(experiment["model"], experiment["pair_set"]))
    shown = [
        each
        for each in found
        if each.model == experiment["model"]
        and (each.claim_number == 0 or (each.test_number, each.claim) == (test_number, claim))
    ]
    yield finding.as_table(shown)
    if any(each.verdict == "too little data" for each in shown):
        yield Paragraph(_WHAT_A_VERDICT_NEEDS, INDENT)


def _effects(warehouse: Warehouse, step_id: int) -> Table:
    rows = warehouse.records(
        f"FROM experiment_effects WHERE step_id = {step_id:d}"
        " ORDER BY is_decisive DESC, pairs DESC, arm DESC, against"
    )
    gaps = [
        with_interval(row["estimate"], row["estimate_low"], row["estimate_high"]) for row in rows
    ]
    columns: Columns = [
        ("arm", [row["arm"] for row in rows]),
        ("mean points", [row["arm_points"] for row in rows]),
        ("against", [row["against"] for row in rows]),
        ("mean points", [row["against_points"] for row in rows]),
        ("pairs", [row["pairs"] for row in rows]),
        ("difference", gaps),
    ]
    return Table(columns, indent=INDENT)


def _leading_pairs(warehouse: Warehouse, step_id: int) -> list[Block]:
    rows = warehouse.records(
        f"FROM pair_effects WHERE step_id = {step_id:d} AND is_decisive AND estimate > 0"
        f" ORDER BY estimate DESC, pair_id LIMIT {_MOST_PAIRS}"
    )
    if not rows:
        return []
    columns: Columns = [("pair", [f"{row['word']} → {row['answer']}" for row in rows])]
    for side in ("against", "arm"):
        sums = [points(row[f"{side}_points"] * row["questions"]) for row in rows]
        columns.append((rows[0][side], sums))
    columns.append(("over the seeds", [row["verdict"] for row in rows]))
    placebo = {
        (pair_id, arm): points(score)
        for pair_id, arm, score in warehouse.rows(
            f"SELECT pair_id, arm, placebo_sum FROM experiment_means WHERE step_id = {step_id:d}"
        )
    }
    changes = [
        " to ".join(placebo[row["pair_id"], row[side]] for side in ("against", "arm"))
        for row in rows
    ]
    columns.append(("placebo", changes))
    table = Table(columns, right=[rows[0]["against"], rows[0]["arm"], "placebo"], indent=INDENT)
    return [Gap(), Heading("The pairs that gain most, in points"), table]


def _each_pair(warehouse: Warehouse, step_id: int) -> Iterator[Block]:
    for pair_id, [each] in measured.read_measured(warehouse, [step_id]).items():
        [(word, answer)] = warehouse.rows(
            f"SELECT word, answer FROM word_pairs WHERE pair_id = {pair_id:d}"
        )
        yield Gap()
        yield Paragraph(f"{word} → {answer}: {each.sentence}")
        yield from each.blocks()
