"""What a step is, and what running one reports."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from kotokura.warehouse.errors import KotokuraError


@dataclass(frozen=True)
class Source:
    """One input of a step. `digest` stands for its content, wherever it lies."""

    label: str
    digest: str
    path: Path | None = None

    @classmethod
    def of(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise KotokuraError(f"Cannot read {path}: {error.strerror}.") from error
        return cls(path.name, digest, path.resolve())


@dataclass(frozen=True)
class Step:
    """One thing to be stored, known by its kind and name.

    `settings` is a dataclass of all that changes the result. `needs` are the ids of the steps
    that it is computed from: it goes when one of them goes. `outdates` are the ids of steps that
    it makes stale, which go in the same transaction.
    """

    kind: str
    name: str
    sources: tuple[Source, ...] = ()
    settings: Any = None
    needs: tuple[int, ...] = ()
    outdates: tuple[int, ...] = ()
    is_generated: bool = False

    def __str__(self) -> str:
        return label(self.kind, self.name)

    @property
    def settings_json(self) -> str:
        settings = asdict(self.settings) if self.settings else {}
        return json.dumps(settings, ensure_ascii=False, default=str)

    @property
    def fingerprint(self) -> str:
        inputs = [
            [source.digest for source in self.sources],
            self.settings_json,
            sorted(self.needs),
        ]
        return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()


@dataclass(frozen=True)
class Outcome:
    """`notes` are sentences for the user; `dropped` names what went to make room."""

    step_id: int
    label: str
    reused: bool = False
    seconds: float = 0.0
    notes: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()


def label(kind: str, name: str) -> str:
    return kind if kind == name else f"{kind} {name}"
