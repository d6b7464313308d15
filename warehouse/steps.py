"""What a step is, and what running one reports."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from kotokura.warehouse.errors import KotokuraError

# What a user may drop: the kinds of steps, and the words of `load` that stand for some of them.
Kind = Literal[
    "corpus", "model", "pair-set", "analogies", "study", "recollection", "relevancy", "spellings",
    "exclusion", "design", "lexicon", "thesaurus", "definitions", "retrieval", "vectors", "pairs",
    "experiment",
]  # fmt: skip
# The version of the rules that made a step which records none.
FIRST_RULES = "1"


@dataclass(frozen=True)
class Source:
    """A file or download that a step reads. `digest` stands for its content, wherever it lies.

    It `is_vague` if other content could have the same digest, as with a model's name on a hub.
    `vaguer_digest` is the digest that release 0.1.0 stored for it, if that was another.
    `doubt` says why the stored digest is given here, and not that of the content as it is now.
    """

    label: str
    digest: str
    path: Path | None = None
    is_vague: bool = False
    vaguer_digest: str | None = None
    doubt: str | None = None

    @classmethod
    def of(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise KotokuraError(f"Cannot read {path}: {error.strerror}.") from error
        return cls(path.name, digest, path.resolve())


class Input(NamedTuple):
    """Something in the warehouse that a step is computed from: see the view `input_states`."""

    kind: str
    name: str


CORPUS = Input("corpus", "corpus")


@dataclass(frozen=True)
class Step:
    """One thing to be stored, known by its kind and name.

    `settings` is a dataclass of all that changes the result. The step goes as soon as one of its
    `inputs` changes, appears or goes. `rules` is the version of the code that computes it.
    """

    kind: str
    name: str
    sources: tuple[Source, ...] = ()
    settings: Any = None
    inputs: tuple[Input, ...] = ()
    rules: str = FIRST_RULES
    is_generated: bool = False

    def __str__(self) -> str:
        return label(self.kind, self.name)

    @property
    def settings_json(self) -> str:
        return as_json(asdict(self.settings) if self.settings else {})


@dataclass(frozen=True)
class Outcome:
    """What happened to one step: it was stored, or `reused` because it was stored already.

    `label` is its kind and name, such as "model word2vec". `notes` are sentences for the user.
    `dropped` has the labels of the steps that it replaced or made stale.
    `doubt` says why a reused step may differ from what running it again would give.
    """

    step_id: int
    label: str
    reused: bool = False
    seconds: float = 0.0
    notes: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    doubt: str | None = None


def label(kind: str, name: str) -> str:
    return kind if kind == name else f"{kind} {name}"


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
