"""Which run is shown when the user names none. A run is one model, pair set and method."""

from dataclasses import dataclass

from kotokura.etl.analogy.settings import CONTROLS, NEGATION, Method
from kotokura.report import layers
from kotokura.report.layers import Layers
from kotokura.warehouse import Warehouse, catalogue, sharing
from kotokura.warehouse.catalogue import Filters


@dataclass(frozen=True)
class Run:
    """It `is_fair` unless `analogy_scores` says that the model lacks the words.

    If its model is one of several layers that pass the filters, `layers` has them all.
    """

    model: str
    pair_set: str
    method: str
    is_fair: bool
    has_answers: bool
    step_id: int
    layers: Layers | None

    @property
    def is_other_layer(self) -> bool:
        return self.layers is not None and self.model != self.layers.middle

    @property
    def layer_notes(self) -> list[str]:
        """Why this layer is shown."""
        return [self.layers.note()] if self.layers and not self.is_other_layer else []

    @property
    def filters(self) -> Filters:
        return Filters(self.model, self.pair_set, self.method)


def ranked(warehouse: Warehouse, filters: Filters) -> list[Run]:
    """The runs that pass the filters, with the one to show first."""
    chosen = Filters(filters.model, filters.pair_set, filters.method)
    asked = sharing.shared(warehouse, "analogy_runs", chosen)
    rows = catalogue.as_records(asked.project("*, lacks_the_words(answered, questions) AS lacks"))
    models_of: dict[tuple[str, str], list[str]] = {}
    for row in rows:
        models_of.setdefault((row["pair_set"], row["method"]), []).append(row["model"])
    layers_of = {task: layers.among(warehouse, models) for task, models in models_of.items()}
    runs = [
        Run(
            row["model"],
            row["pair_set"],
            row["method"],
            is_fair=not row["lacks"],
            has_answers=row["answered"] > 0,
            step_id=row["step_id"],
            layers=layers_of[row["pair_set"], row["method"]].get(row["model"]),
        )
        for row in rows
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
        run.is_other_layer,
        run.step_id,
    )
