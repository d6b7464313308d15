"""Asks models the analogy questions, and stores the ranks."""

from collections.abc import Sequence
from functools import partial
from itertools import product

import pyarrow as pa

from kotokura.etl.analogy.settings import Method
from kotokura.etl.naming import retrievers
from kotokura.etl.running import rules
from kotokura.etl.running.progress import Progress, silent
from kotokura.warehouse import KotokuraError, Outcome, Step, Warehouse
from kotokura.warehouse.catalogue import pair_set_named
from kotokura.warehouse.errors import counted
from kotokura.warehouse.steps import Input


def run_analogies(
    warehouse: Warehouse,
    models: Sequence[str] = (),
    pair_sets: Sequence[str] = (),
    methods: Sequence[str] = (),
    *,
    replace: bool = False,
    progress: Progress = silent,
) -> list[Outcome]:
    """By default every model and pair set, with 3cosadd. The baseline `neighbour` always runs."""
    chosen = retrievers.choose(warehouse, models, only_models=True)
    sets = _choose_sets(warehouse, pair_sets)
    ways = dict.fromkeys([*map(Method, methods or [Method.ADD]), Method.NEIGHBOUR])
    outcomes = []
    for model, _, model_step in chosen:
        steps = {
            (pair_set, method): Step(
                "analogies",
                f"{model}/{pair_set}/{method}",
                inputs=(model_step, Input("pair-set", pair_set)),
                rules=rules.computing("analogies"),
            )
            for pair_set, method in product(sets, ways)
        }
        pending = [
            key for key, step in steps.items() if not warehouse.reusable(step, replace=replace)
        ]
        answers: dict[tuple[str, Method], pa.Table] = {}
        with warehouse.transaction():
            for key, step in steps.items():
                work = partial(_store, warehouse, model, key, pending, answers, progress)
                outcomes.append(warehouse.run(step, work, replace=replace))
    return outcomes


def _choose_sets(warehouse: Warehouse, names: Sequence[str]) -> list[str]:
    stored = warehouse.rows(
        "SELECT pair_set, pair_sets.step_id, count(pair_id) FROM pair_sets"
        " LEFT JOIN word_pairs USING (pair_set) GROUP BY ALL ORDER BY 2"
    )
    sizes = {pair_set: size for pair_set, _, size in stored}
    names = [pair_set_named(name, list(sizes)) for name in names]
    for name in names:
        if sizes[name] < 2:
            raise KotokuraError(f"An analogy needs two pairs, and {name} has {sizes[name]}.")
    chosen = [name for name, size in sizes.items() if size > 1 and name in (names or sizes)]
    if not chosen:
        raise KotokuraError(
            "There are no pairs to ask. See `kotokura load corpus` and `load pairs`."
        )
    return chosen


def _store(
    warehouse: Warehouse,
    model: str,
    key: tuple[str, Method],
    pending: list[tuple[str, Method]],
    answers: dict[tuple[str, Method], pa.Table],
    progress: Progress,
    step_id: int,
) -> list[str]:
    """The first of a model's steps answers for all that are pending."""
    if not answers:
        from kotokura.etl.analogy.answering import answer_all

        progress(f"Asking {model}", 0, None)
        answers.update(zip(pending, answer_all(warehouse, model, pending, progress), strict=True))
    rows = answers[key]
    for column, value in zip(("model", "pair_set", "method"), (model, *map(str, key)), strict=True):
        rows = rows.append_column(column, pa.repeat(value, len(rows)))
    warehouse.insert("analogy_ranks", step_id, rows)
    is_first_of_set = key == next((each for each in pending if each[0] == key[0]), None)
    if is_first_of_set and (advice := _case_advice(warehouse, model, key[0])):
        return [f"{sum(rows['is_answered'].to_pylist()):,} of {len(rows):,} answered.", advice]
    return []


def _case_advice(warehouse: Warehouse, model: str, pair_set: str) -> str | None:
    """Says so if the model has lost its capitals, and the pairs have not."""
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
        f" {only_lower[0]}. To ask them so, load the pairs again with --fold-case --replace."
    )
