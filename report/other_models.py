"""Says briefly how a pair does in the models that `explain` is not about."""

from collections.abc import Iterator
from typing import Any

from kotokura.report import candidates
from kotokura.report.runs import Run
from kotokura.warehouse import Warehouse
from kotokura.warehouse.quoting import literal

Record = dict[str, Any]


def sentences(warehouse: Warehouse, run: Run, pair_id: int) -> list[str]:
    """One paragraph, with a clause for each family. It is empty if no other model was asked."""
    outcomes = warehouse.records(
        f"FROM pair_outcomes WHERE pair_id = {pair_id:d} AND method = {literal(run.method)}"
        " ORDER BY family, layer, model"
    )
    by_family: dict[str, list[Record]] = {}
    for row in outcomes:
        if row["model"] != run.model:
            by_family.setdefault(row["family"], []).append(row)
    if not by_family:
        return []
    own = {row["family"] for row in outcomes if row["model"] == run.model}
    clauses = [_clause(rows, is_own=family in own) for family, rows in by_family.items()]
    known = [row for row in outcomes if row["share"] is not None]
    return [" ".join([f"In other models: {'; '.join(clauses)}.", *_across(known)])]


def _clause(rows: list[Record], *, is_own: bool) -> str:
    known = [row for row in rows if row["share"] is not None]
    name = rows[0]["model"] if len(rows) == 1 else rows[0]["family"]
    if not known:
        return f"it is unknown to {name}"
    if len(known) == 1:
        [only] = known
        return f"it {only['outcome']} in {only['model']} ({only['share']:.0%} of the points)"
    failing = sum(row["outcome"] == "fails" for row in known)
    members = "models" if rows[0]["layer"] is None else "layers"
    if is_own:
        members = f"other {members}"
    best = max(row["share"] for row in known)
    how_many = f"fails in {failing} of {len(known)}" if failing else f"succeeds in all {len(known)}"
    return f"it {how_many} {members} of {name} (at best {best:.0%} of the points)"


def _across(known: list[Record]) -> Iterator[str]:
    if len(known) > 1 and all(row["outcome"] == "fails" for row in known):
        yield "So it fails in every model that knows it."
    if candidates.differ(known):
        yield (
            f"The models ranked different words ({candidates.sizes(known)} candidates), so their"
            " points cannot be compared."
        )
