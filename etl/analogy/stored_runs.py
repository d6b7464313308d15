"""Keeps all methods of one model and pair set among the same candidates.

A score is compared with its baseline and its placebo, so the three must rank the same words.
"""

from dataclasses import dataclass, field

from kotokura.etl.analogy.settings import Method
from kotokura.etl.analogy.shared_words import Among, WordSet
from kotokura.warehouse import KotokuraError, Warehouse, advice
from kotokura.warehouse.errors import counted


@dataclass(frozen=True)
class StoredRuns:
    """What one model has been asked of one pair set. `steps` has the id of each method's step."""

    words: WordSet
    is_restricted: bool
    steps: dict[Method, int] = field(default_factory=dict)

    def are_among(self, wanted: WordSet | None) -> bool:
        """The words decide, and not which model named them. None stands for all of the model's."""
        return not self.is_restricted if wanted is None else wanted.digest == self.words.digest


def read_stored(
    warehouse: Warehouse, models: list[str], pair_sets: list[str]
) -> dict[tuple[str, str], StoredRuns]:
    """By model and pair set."""
    stored: dict[tuple[str, str], StoredRuns] = {}
    for row in warehouse.records(
        "SELECT runs.*, shared_with FROM run_candidates AS runs"
        " LEFT JOIN candidate_sets USING (step_id)"
        " WHERE list_contains(?, model) AND list_contains(?, pair_set) ORDER BY step_id",
        [models, pair_sets],
    ):
        source = row["candidates_of"]
        among = None if source is None else Among(source, tuple(row["shared_with"]))
        found = StoredRuns(WordSet(among, row["candidates"], row["digest"]), row["is_restricted"])
        runs = stored.setdefault((row["model"], row["pair_set"]), found)
        runs.steps[Method(row["method"])] = row["step_id"]
    return stored


def refuse_other_candidates(
    warehouse: Warehouse, stored: dict[tuple[str, str], StoredRuns], wanted: WordSet
) -> None:
    clashes = [key for key, runs in stored.items() if not runs.are_among(wanted)]
    if not clashes:
        return
    model, pair_set = clashes[0]
    others = len({name for name, _ in clashes}) - 1
    more = f" It also holds {counted(others, 'more model')} among other words." if others else ""
    raise KotokuraError(
        f"{warehouse.path.name} already holds {model} on {pair_set}, asked among"
        f" {stored[model, pair_set].words}, not among {wanted}.{more} Add"
        f" {advice.option(replace=True)} to ask every stored method again among the new"
        " candidates, or keep both in a copy of the file."
    )
