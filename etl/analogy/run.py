"""Asks models the analogy questions, and stores the ranks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from dataclasses import replace as changed
from functools import cached_property, partial

import pyarrow as pa

from kotokura.etl.analogy.choosing import choose_sets
from kotokura.etl.analogy.settings import Method
from kotokura.etl.analogy.shared_words import WordSet, positions_in, whole_vocabulary
from kotokura.etl.analogy.stored_runs import StoredRuns, read_stored, refuse_other_candidates
from kotokura.etl.naming import retrievers
from kotokura.etl.running import rules
from kotokura.etl.running.progress import Progress, silent
from kotokura.warehouse import Outcome, Step, Warehouse, advice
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
    candidates: WordSet | None = None,
    replace: bool = False,
    progress: Progress = silent,
) -> list[Outcome]:
    """By default every model and pair set, with 3cosadd. The controls always run too.

    Without `candidates`, all words of a model compete. But a model that has been asked a pair set
    among fewer words stays among those, unless `replace`.
    """
    chosen_models = retrievers.choose(warehouse, models, only_models=True)
    chosen_sets = choose_sets(warehouse, pair_sets)
    chosen_methods = [*map(Method, methods or [Method.ADD])]
    stored = read_stored(warehouse, [model for model, *_ in chosen_models], chosen_sets)
    if candidates and not replace:
        refuse_other_candidates(warehouse, stored, candidates)
    outcomes = []
    for model, _, model_step in chosen_models:
        plans = [
            _plan(pair_set, chosen_methods, candidates, stored.get((model, pair_set)), replace)
            for pair_set in chosen_sets
        ]
        with warehouse.transaction():
            outcomes += _ask(warehouse, model, model_step, plans, replace, progress)
    return outcomes


@dataclass(frozen=True)
class _Plan:
    """What to ask one model of one pair set. If `words` is None, all of its words compete.

    `obsolete` has the ids of its stored steps among other words. `doubt` is for reused steps.
    """

    pair_set: str
    methods: list[Method]
    words: WordSet | None
    obsolete: list[int] = field(default_factory=list)
    doubt: str | None = None

    def tasks(self) -> list[_Task]:
        placebo = [Method.PLACEBO] if Method.ADD in self.methods else []
        methods = dict.fromkeys([*self.methods, Method.NEIGHBOUR, *placebo])
        return [(self.pair_set, method) for method in methods]


def _plan(
    pair_set: str,
    methods: list[Method],
    wanted: WordSet | None,
    stored: StoredRuns | None,
    replace: bool,
) -> _Plan:
    if stored is None:
        return _Plan(pair_set, methods, wanted)
    as_before = stored.words if stored.words.among else None
    if stored.are_among(wanted):
        return _Plan(pair_set, methods, as_before)
    if replace:
        return _Plan(pair_set, [*methods, *stored.steps], wanted, list(stored.steps.values()))
    return _Plan(pair_set, methods, as_before, doubt=f"only {stored.words} competed")


def _ask(
    warehouse: Warehouse,
    model: str,
    model_step: Input,
    plans: list[_Plan],
    replace: bool,
    progress: Progress,
) -> list[Outcome]:
    obsolete = [step_id for plan in plans for step_id in plan.obsolete]
    dropped = warehouse.drop(obsolete) if obsolete else ()
    doubts = {plan.pair_set: plan.doubt for plan in plans}
    outcomes = []
    for words in dict.fromkeys(plan.words for plan in plans):
        tasks = [task for plan in plans if plan.words == words for task in plan.tasks()]
        steps = dict(_steps(warehouse, model, model_step, words, tasks))
        pending = [task for task in tasks if not warehouse.reusable(steps[task], replace=replace)]
        answers = _Answers(warehouse, model, words, pending, progress)
        for task, step in steps.items():
            outcome = warehouse.run(step, partial(answers.store, task), replace=replace)
            if outcome.reused and (doubt := doubts[task[0]]):
                outcome = changed(outcome, doubt=doubt)
            outcomes.append(outcome)
    first, *others = outcomes
    return [changed(first, dropped=dropped + first.dropped), *others]


def _steps(
    warehouse: Warehouse, model: str, model_step: Input, words: WordSet | None, tasks: list[_Task]
) -> Iterator[tuple[_Task, Step]]:
    """A step also rests on the models that decide its candidates."""
    among = words.among if words else None
    deciding = among.models(warehouse).values() if among else []
    for pair_set, method in tasks:
        step = Step(
            "analogies",
            f"{model}/{pair_set}/{method}",
            settings=among,
            inputs=tuple(dict.fromkeys([model_step, Input("pair-set", pair_set), *deciding])),
            rules=rules.computing("analogies"),
        )
        yield (pair_set, method), step


@dataclass
class _Answers:
    """One model's answers. Each task is its own step, but all share one pass over the vectors."""

    warehouse: Warehouse
    model: str
    words: WordSet | None
    pending: list[_Task]
    progress: Progress

    @cached_property
    def _rows(self) -> dict[_Task, pa.Table]:
        """Computed when the first step needs it. numba is slow to import, so that waits too."""
        from kotokura.etl.analogy.answering import answer_all
        from kotokura.etl.vectors.sources import SomeVectors, StoredVectors, Vectors

        report = partial(self.progress, f"Asking {self.model}")
        report(0, None)
        vectors: Vectors = StoredVectors(self.warehouse, self.model)
        if self.words and self.words.among:
            positions = positions_in(self.warehouse, self.model, self.words.among)
            vectors = SomeVectors(vectors, positions)
        tables = answer_all(self.warehouse, vectors, self.pending, report)
        return dict(zip(self.pending, tables, strict=True))

    @cached_property
    def _candidates(self) -> pa.Table:
        words = self.words or whole_vocabulary(self.warehouse, self.model)
        return pa.Table.from_pylist([words.row()])

    def store(self, task: _Task, step_id: int) -> list[str]:
        pair_set, method = task
        rows = self._rows[task]
        labels = {"model": self.model, "pair_set": pair_set, "method": str(method)}
        for column, value in labels.items():
            rows = rows.append_column(column, pa.repeat(value, len(rows)))
        self.warehouse.insert("analogy_ranks", step_id, rows)
        self.warehouse.insert("candidate_sets", step_id, self._candidates)
        # The advice is the same for every method, so it is given once for each set.
        first_of_set = next(each for each in self.pending if each[0] == pair_set)
        if task == first_of_set and (case := _case_advice(self.warehouse, self.model, pair_set)):
            return [f"{sum(rows['is_answered'].to_pylist()):,} of {len(rows):,} answered.", case]
        return [f"Among {counted(self.words.size, 'candidate')}."] if self.words else []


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
    # The layers of a family have the same words, so one sentence serves for all of them.
    name = warehouse.value(
        "SELECT CASE WHEN layer IS NULL THEN model ELSE family END FROM models WHERE model = ?",
        [model],
    )
    return (
        f"{name} has {counted(len(only_lower), 'word')} of {pair_set} only in lower case, such as"
        f" {only_lower[0]}. To ask them so, load the pairs again with"
        f" {advice.option(fold_case=True, replace=True)}."
    )
