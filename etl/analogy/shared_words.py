"""The words that several models have in common, among which `--candidates` ranks them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kotokura.etl.naming import retrievers
from kotokura.warehouse import Warehouse
from kotokura.warehouse.errors import counted, listed
from kotokura.warehouse.steps import Input

_SHARED = (
    "SELECT word FROM vectors WHERE list_contains($models, model)"
    " GROUP BY word HAVING count(*) = len($models)"
)


@dataclass(frozen=True)
class Among:
    """The words of `candidates` that all of `shared_with` have. Each is a model or a family."""

    candidates: str
    shared_with: tuple[str, ...] = ()

    def models(self, warehouse: Warehouse) -> dict[str, Input]:
        """The models that decide the words, with their steps."""
        names = [self.candidates, *self.shared_with]
        return {
            name: step for name, _, step in retrievers.choose(warehouse, names, only_models=True)
        }


@dataclass(frozen=True)
class WordSet:
    """The words that compete in a run. Without `among`, they are all words of its model."""

    among: Among | None
    size: int
    digest: str

    def __str__(self) -> str:
        if self.among is None:
            return f"all of its {counted(self.size, 'word')}"
        said = f"{counted(self.size, 'word')} of {self.among.candidates}"
        if self.among.shared_with:
            said += f" (those shared with {listed(self.among.shared_with)})"
        return said

    def row(self) -> dict[str, object]:
        """For the table `candidate_sets`."""
        return {
            "candidates": self.size,
            "candidates_of": self.among.candidates if self.among else None,
            "shared_with": list(self.among.shared_with) if self.among else [],
            "digest": self.digest,
        }


def whole_vocabulary(warehouse: Warehouse, model: str) -> WordSet:
    [(size, digest)] = warehouse.rows(
        "SELECT count(*), digest_of_words(word) FROM vectors WHERE model = ?", [model]
    )
    return WordSet(None, size, digest)


def shared_words(warehouse: Warehouse, among: Among) -> WordSet:
    [(size, digest)] = warehouse.rows(
        f"SELECT count(*), digest_of_words(word) FROM ({_SHARED})",
        {"models": list(among.models(warehouse))},
    )
    return WordSet(among, size, digest)


def positions_in(warehouse: Warehouse, model: str, among: Among) -> NDArray[np.int32]:
    """Where the words are in this model, in rising order."""
    found = warehouse.arrow(
        f"SELECT position FROM vectors WHERE model = $model AND word IN ({_SHARED})"
        " ORDER BY position",
        {"model": model, "models": list(among.models(warehouse))},
    )
    return np.asarray(found["position"], np.int32)


def words_lacking(warehouse: Warehouse, among: Among, models: Sequence[str]) -> dict[str, int]:
    """How many of the words each model lacks. A model that has them all is left out."""
    size = shared_words(warehouse, among).size
    found = warehouse.rows(
        "SELECT model, count(*) FROM vectors WHERE list_contains($asked, model)"
        f" AND word IN ({_SHARED}) GROUP BY model",
        {"asked": list(models), "models": list(among.models(warehouse))},
    )
    known = dict.fromkeys(models, 0) | dict(found)
    return {model: size - count for model, count in known.items() if count < size}
