"""The options of `train` and `load vectors`."""

from dataclasses import dataclass
from typing import Final, Literal

from kotokura.etl.reading import limits
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.advice import option, option_name
from kotokura.warehouse.arguments import LARGEST_NUMBER, check_fields, check_range

Trainer = Literal["batched", "gensim"]
Architecture = Literal["cbow", "skipgram"]
Context = Literal["both", "preceding"]
Layer = int | Literal["all"]

DEFAULT_MODEL = "word2vec"
MIN_COUNT = 5
ALL_LAYERS: Final = "all"

_MOST_EPOCHS = 1_000_000
_MOST_SEEDS = 1_000
_MOST_SENTENCES = 10_000


@dataclass(frozen=True)
class TrainingSettings:
    """By default `window`, `epochs` and `negative` are the paper's. Most others are gensim's."""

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
        check_fields(self)
        check_range("dimensions", self.dimensions, most=limits.DIMENSIONS)
        check_range("window", self.window, most=limits.DIMENSIONS)
        check_range("negative", self.negative, most=limits.DIMENSIONS)
        check_range("epochs", self.epochs, most=_MOST_EPOCHS)
        check_range("min_count", self.min_count)
        check_range("seeds", self.seeds, most=_MOST_SEEDS)
        check_range("seed", self.seed, least=0, most=LARGEST_NUMBER - (self.seeds - 1))
        if not (0 < self.learning_rate <= 1 and 0 <= self.sample < 1):
            raise KotokuraError(
                f"{option_name('learning_rate')} and {option_name('sample')} must lie between 0"
                " and 1."
            )
        if self.subwords and self.trainer != "gensim":
            raise KotokuraError(f"{option(subwords=True)} needs {option(trainer='gensim')}.")
        if self.trainer == "gensim" and (self.compose or self.context != "both"):
            raise KotokuraError(
                f"{option(compose=True)} and {option(context='preceding')} need"
                f" {option(trainer='batched')}, without {option_name('subwords')}."
            )


@dataclass(frozen=True)
class ImportSettings:
    limit: int | None = None
    encoding: str | None = None
    prompt: str | None = None

    def __post_init__(self) -> None:
        check_range("limit", self.limit)


@dataclass(frozen=True)
class ContextSettings:
    """`limit` is how many of the commonest words are read, besides those that are asked about."""

    limit: int = 3000
    layer: Layer = ALL_LAYERS
    sentences: int = 5
    seed: int = 1

    def __post_init__(self) -> None:
        check_fields(self)
        check_range("limit", self.limit)
        check_range("sentences", self.sentences, most=_MOST_SENTENCES)
        check_range("seed", self.seed, least=0)
        if self.layer != ALL_LAYERS:
            check_range("layer", self.layer, least=0)
