"""The options for loading human data and for writing sheets."""

from dataclasses import dataclass
from typing import Literal

from kotokura.etl.tables.settings import TableSettings

WeightKind = Literal["recollection", "relevancy"]
Language = Literal["ja", "en"]
SheetFormat = Literal["csv", "xlsx"]

RELATIONS = ("synonymy", "antonymy", "associativity")
# The sizes of the paper's experiments.
STIMULI, FAMILIARITY, WRITERS, JUDGES, ONCE, CONTROLS = 200, 5.0, 100, 76, 600, 600
ANSWER_COLUMNS, LIST_SIZE = 5, 500


@dataclass(frozen=True)
class NormSettings:
    """`relation` and `out_of` supply what a file lacks. The rest is for one row per subject."""

    table: TableSettings = TableSettings()
    relation: str | None = None
    out_of: float | None = None
    wide: bool = False
    ignore_columns: tuple[str, ...] = ()
    keep_columns: tuple[str, ...] = ()


@dataclass(frozen=True)
class SheetSettings:
    language: Language = "ja"
    form: SheetFormat = "csv"
    seed: int = 1


@dataclass(frozen=True)
class Design:
    """How many pairs recollected once, and how many controls, to draw for a relation."""

    once: int = ONCE
    controls: int = CONTROLS
    seed: int = 1
