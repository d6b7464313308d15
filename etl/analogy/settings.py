"""The options for finding pairs and for asking analogies."""

from dataclasses import dataclass
from enum import StrEnum

from kotokura.etl.languages.language import RankBy
from kotokura.etl.tables.settings import TableSettings
from kotokura.etl.vectors.settings import MIN_COUNT

NEGATION = "negation"
VERBS = 100
# Unless a number of verbs is asked for, `build` goes on with as few as this.
FEWEST_VERBS = 10


class Method(StrEnum):
    ADD = "3cosadd"
    MULTIPLY = "3cosmul"
    AVERAGE = "3cosavg"
    LRCOS = "lrcos"
    NEIGHBOUR = "neighbour"
    PLACEBO = "placebo"

    @property
    def has_example(self) -> bool:
        return self in (Method.ADD, Method.MULTIPLY, Method.PLACEBO)


# The methods that are run beside the others, to show what they are worth.
CONTROLS = (Method.NEIGHBOUR, Method.PLACEBO)


@dataclass(frozen=True)
class PairSettings:
    verbs: int = VERBS
    min_count: int = MIN_COUNT
    rank_by: RankBy = "word"


@dataclass(frozen=True)
class PairFileSettings(TableSettings):
    fold_case: bool = False
