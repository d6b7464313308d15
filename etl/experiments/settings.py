"""The options of `run experiment`, and the sizes that its designs use."""

from dataclasses import dataclass

from kotokura.warehouse.arguments import check_fields, check_range

# A pair is halved if its rarer word occurs this often.
FEWEST_TO_HALVE = 40
SAMPLE_SIZES = (10, 30, 100)
# The rest of a word is at least this many times its largest sample.
REST_PER_SAMPLE = 2
FEWEST_TO_SAMPLE = (1 + REST_PER_SAMPLE) * SAMPLE_SIZES[0]

_MOST_SEEDS = 1_000


@dataclass(frozen=True)
class ExperimentSettings:
    """A statement about one pair needs several seeds, so there are three by default."""

    seeds: int = 3

    def __post_init__(self) -> None:
        check_fields(self)
        check_range("seeds", self.seeds, most=_MOST_SEEDS)
