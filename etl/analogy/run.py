"""Asks models the analogy questions, and stores the ranks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product

import pyarrow as pa

from kotokura.etl.analogy.settings import Method
from kotokura.etl.naming import retrievers
from kotokura.etl.running import rules
from kotokura.etl.running.progress import Progress, silent
from kotokura.warehouse import KotokuraError, Outcome, Step, Warehouse, advice
from kotokura.warehouse.catalogue import pair_set_named
from kotokura.warehouse.errors import counted
from kotokura.warehouse.steps import Input

# A pair set, and the method that answers it.
_Task = tuple[str, Method]


def run_analogies(
    warehouse: Warehouse,
    models: Sequence[str] = (),
    pair_sets: Sequence[str] = (),
    methods: Sequence[str] = (),
    *,
    replace: bool = False,
    progress: Progress = silent,
) -> list[Outcome]:
    """By default every model and pair set, with 3cosadd. The controls always run too."""
    chosen_models = retrievers.choose(warehouse, models, only_models=True)
    chosen_sets = _choose_sets(warehouse, pair_sets)
    chosen_methods = dict.fromkeys([*map(Method, methods or [Method.ADD]), Method.NEIGHBOUR])
    if Method.ADD in chosen_methods:
        chosen_methods[Method.PLACEBO] = None
    outcomes = []
    for model, _, model_step in chosen_models:
        steps = {
            (pair_set, method): Step(
                "analogies",
                f"{model}/{pair_set}/{method}",
                inputs=(model_step, Input("pair-set", pair_set)),
                rules=rules.computing("analogies"),
            )
            for pair_set, method in product(chosen_sets, chosen_methods)
        }
        pending = [
            task for task, step in steps.items() if not warehouse.reusable(step, replace=replace)
        ]
        answers = _Answers(warehouse, model, pending, progress)
        with warehouse.transaction():
            for task, step in steps.items():
                outcomes.append(warehouse.run(step, partial(answers.store, task), replace=replace))
    return outcomes


def _choose_sets(warehouse: Warehouse, names: Sequence[str]) -> list[str]:
    stored = warehouse.rows(
        "SELECT pair_set, pair_sets.step_id, count(pair_id) FROM pair_sets"
        " LEFT JOIN word_pairs USING (pair_set) GROUP BY ALL ORDER BY pair_sets.step_id"
    )
    sizes = {pair_set: size for pair_set, _, size in stored}
    names = [pair_set_named(name, list(sizes)) for name in names]
    for name in names:
        if sizes[name] < 2:
            raise KotokuraError(f"An analogy needs two pairs, and {name} has {sizes[name]}.")
    chosen = [name for name, size in sizes.items() if size >= 2]
    if names:
        chosen = [name for name in chosen if name in names]
    if not chosen:
        raise KotokuraError(
            f"There are no pairs to ask. See {advice.command_name('load corpus')} and"
            f" {advice.command_name('load pairs')}."
        )
    return chosen


@dataclass
class _Answers:
    """One model's answers. Each task is its own step, but all share one pass over the vectors."""

    warehouse: Warehouse
    model: str
    pending: list[_Task]
    progress: Progress

    @cached_property
    def _rows(self) -> dict[_Task, pa.Table]:
        """Computed when the first step needs it. numba is slow to import, so that waits too."""
        from kotokura.etl.analogy.answering import answer_all
        from kotokura.etl.vectors.sources import StoredVectors

        report = partial(self.progress, f"Asking {self.model}")
        report(0, None)
        vectors = StoredVectors(self.warehouse, self.model)
        tables = answer_all(self.warehouse, vectors, self.pending, report)
        return dict(zip(self.pending, tables, strict=True))

    def store(self, task: _Task, step_id: int) -> list[str]:
        pair_set, method = task
        rows = self._rows[task]
        labels = {"model": self.model, "pair_set": pair_set, "method": str(method)}
        for column, value in labels.items():
            rows = rows.append_column(column, pa.repeat(value, len(rows)))
        self.warehouse.insert("analogy_ranks", step_id, rows)
        # The advice is the same for every method, so it is given once for each set.
        first_of_set = next(each for each in self.pending if each[0] == pair_set)
        if task != first_of_set:
            return []
        case_advice = _case_advice(self.warehouse, self.model, pair_set)
        if not case_advice:
            return []
        return [f"{sum(rows['is_answered'].to_pylist()):,} of {len(rows):,} answered.", case_advice]


def _case_advice(warehouse: Warehouse, model: str, pair_set: str) -> str | None:
    """Advice for when the pairs have `Paris`, but the model has only `paris`."""
    capitalised = warehouse.column(
        "SELECT DISTINCT word FROM (SELECT unnest([word, answer]) AS word FROM word_pairs"
        " WHERE pair_set = ?) WHERE word <> lower(word) ORDER BY word",
        [pair_set],
    )
    if not capitalised:
        return None
    known = set(
        warehouse.column(
            "SELECT word FROM vectors WHERE model = ? AND word IN (SELECT unnest(?))",
            [model, [*capitalised, *map(str.lower, capitalised)]],
        )
    )
    only_lower = [word for word in capitalised if word not in known and word.lower() in known]
    if len(only_lower) <= len(known.intersection(capitalised)):
        return None
    return (
        f"{model} has {counted(len(only_lower), 'word')} of {pair_set} only in lower case, such as"
        f" {only_lower[0]}. To ask them so, load the pairs again with"
        f" {advice.option(fold_case=True, replace=True)}."
    )
