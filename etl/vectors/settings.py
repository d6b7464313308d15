"""The options of `train` and `load vectors`."""

from dataclasses import dataclass
from typing import Literal

from kotokura.etl import limits
from kotokura.warehouse import KotokuraError

Trainer = Literal["batched", "gensim"]
Architecture = Literal["cbow", "skipgram"]
Context = Literal["both", "preceding"]

DEFAULT_MODEL = "word2vec"
MIN_COUNT = 5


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
        for name in ("dimensions", "window", "epochs", "negative", "min_count", "seeds"):
            if getattr(self, name) < 1:
                raise KotokuraError(f"--{name.replace('_', '-')} must be 1 or more.")
        if max(self.dimensions, self.window, self.negative) > limits.DIMENSIONS:
            raise KotokuraError(
                f"--dimensions, --window and --negative have a limit of {limits.DIMENSIONS:,}."
            )
        if not (0 < self.learning_rate <= 1 and 0 <= self.sample < 1):
            raise KotokuraError("--learning-rate and --sample must lie between 0 and 1.")
        if not 0 <= self.seed < 2**31:
            raise KotokuraError(f"--seed must lie between 0 and {2**31 - 1}.")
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
