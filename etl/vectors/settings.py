"""The options of `train` and `load vectors`."""

from dataclasses import dataclass
from typing import Literal

from kotokura.etl.reading import limits
from kotokura.warehouse import KotokuraError

Trainer = Literal["batched", "gensim"]
Architecture = Literal["cbow", "skipgram"]
Context = Literal["both", "preceding"]

DEFAULT_MODEL = "word2vec"
MIN_COUNT = 5

# gensim and DuckDB both take a signed integer of 32 bits.
LARGEST_NUMBER = 2**31 - 1
_MOST_EPOCHS = 1_000_000
_MOST_SEEDS = 1_000


def check_range(option: str, value: int | None, least: int = 1, most: int = LARGEST_NUMBER) -> None:
    """None stands for an option that was not given."""
    if value is None:
        return
    if value < least:
        raise KotokuraError(f"{option} must be {least} or more.")
    if value > most:
        raise KotokuraError(f"{option} has a limit of {most:,}.")


@dataclass(frozen=True)
class TrainingSettings:
    """Window, epochs and negatives are the paper's; the rest are gensim's, but for dimensions."""

    trainer: Trainer = "batched"
    architecture: Architecture = "cbow"
    dimensions: int = 200
    window: int = 8
    context: Context = "both"
    epochs: int = 15
    negative: int = 25
    min_count: int = MIN_COUNT
    sample: float = 1e-3
    learning_rate: float = 0.025
    seed: int = 1
    seeds: int = 1
    subwords: bool = False
    compose: bool = False

    def __post_init__(self) -> None:
        check_range("--dimensions", self.dimensions, most=limits.DIMENSIONS)
        check_range("--window", self.window, most=limits.DIMENSIONS)
        check_range("--negative", self.negative, most=limits.DIMENSIONS)
        check_range("--epochs", self.epochs, most=_MOST_EPOCHS)
        check_range("--min-count", self.min_count)
        check_range("--seeds", self.seeds, most=_MOST_SEEDS)
        check_range("--seed", self.seed, least=0, most=LARGEST_NUMBER - (self.seeds - 1))
        if not (0 < self.learning_rate <= 1 and 0 <= self.sample < 1):
            raise KotokuraError("--learning-rate and --sample must lie between 0 and 1.")
        if self.subwords and self.trainer != "gensim":
            raise KotokuraError("--subwords needs --trainer gensim.")
        if self.trainer == "gensim" and (self.compose or self.context != "both"):
            raise KotokuraError(
                "--compose and --context preceding need --trainer batched, without --subwords."
            )


@dataclass(frozen=True)
class ImportSettings:
    limit: int | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        check_range("--limit", self.limit)
