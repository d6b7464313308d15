"""The options for loading human data and for writing sheets."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from kotokura.etl.tables.settings import TableSettings
from kotokura.warehouse.arguments import check_at_least

WeightKind = Literal["recollection", "relevancy"]
Blanks = Literal["shown", "unshown"]
Language = Literal["ja", "en"]
SheetFormat = Literal["csv", "xlsx"]

RELATIONS = ("synonymy", "antonymy", "associativity")
# The sizes of the paper's experiments.
STIMULI = 200
FAMILIARITY = 5.0
WRITERS = 100
JUDGES = 76
ONCE = 600
CONTROLS = 600
# The size of a sheet: cells per stimulus in Experiment 1, and pairs in Experiment 2.
ANSWER_COLUMNS = 5
LIST_SIZE = 500


@dataclass(frozen=True)
class NormSettings:
    """`relation` and `out_of` supply what a file lacks.

    `stimuli`, `wide` and `questions` say which columns of a form are questions, and `blanks`
    whether subjects saw those that they left blank. `yes` and `no` are the keys or buttons of a
    judgment, such as f and j. `keep_words` are responses that count as one word, whatever they
    look like. `where` chooses rows, each as HEADER=VALUE.
    """

    table: TableSettings = TableSettings()
    relation: str | None = None
    out_of: float | None = None
    wide: bool = False
    ignore_columns: tuple[str, ...] = ()
    keep_columns: tuple[str, ...] = ()
    stimuli: Path | None = None
    questions: tuple[str, ...] = ()
    blanks: Blanks | None = None
    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()
    keep_words: tuple[str, ...] = ()
    where: tuple[str, ...] = ()


@dataclass(frozen=True)
class SheetSettings:
    language: Language = "ja"
    form: SheetFormat = "csv"
    seed: int = 1

    def __post_init__(self) -> None:
        check_at_least("seed", self.seed, 0)


@dataclass(frozen=True)
class Design:
    """How many pairs recollected once, and how many controls, to draw for a relation."""

    once: int = ONCE
    controls: int = CONTROLS
    seed: int = 1
