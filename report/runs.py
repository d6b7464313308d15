"""Which run is shown when the user names none. A run is one model, pair set and method."""

from dataclasses import dataclass

from kotokura.etl.analogy.settings import CONTROLS, NEGATION, Method
from kotokura.warehouse import Warehouse, sharing
from kotokura.warehouse.catalogue import Filters


@dataclass(frozen=True)
class Run:
    """It `is_fair` unless `analogy_scores` says that the model lacks the words."""

    model: str
    pair_set: str
    method: str
    is_fair: bool
    has_answers: bool
    step_id: int

    @property
    def filters(self) -> Filters:
        return Filters(self.model, self.pair_set, self.method)


def ranked(warehouse: Warehouse, filters: Filters) -> list[Run]:
    """The runs that pass the filters, with the one to show first."""
    chosen = Filters(filters.model, filters.pair_set, filters.method)
    scores = sharing.shared(warehouse, "analogy_scores", chosen)
    fair = scores.filter("caveat IS NULL").project("model, pair_set, method").fetchall()
    runs = [
        Run(
            row["model"],
            row["pair_set"],
            row["method"],
            is_fair=(row["model"], row["pair_set"], row["method"]) in fair,
            has_answers=row["answered"] > 0,
            step_id=row["step_id"],
        )
        for row in sharing.records(warehouse, "analogy_runs", chosen)
    ]
    return sorted(runs, key=_preference)


def to_draw(warehouse: Warehouse, filters: Filters) -> Run | None:
    """The run that figures show. In a figure, a model that lacks the words would just look poor."""
    return next((run for run in ranked(warehouse, filters) if run.is_fair), None)


def _preference(run: Run) -> tuple[int, ...]:
    """False sorts first, so each line names what puts a run further back."""
    return (
        run.method in CONTROLS,
        run.method != Method.ADD,
        not run.is_fair,
        not run.has_answers,
        run.pair_set != NEGATION,
        run.step_id,
    )
