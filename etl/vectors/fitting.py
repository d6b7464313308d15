"""One training run, from integers to vectors. It needs no warehouse, so a cluster can run it."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from gensim.models import FastText, Word2Vec
from gensim.models.callbacks import CallbackAny2Vec
from threadpoolctl import threadpool_limits

from kotokura.etl.vectors.batched import train_batched
from kotokura.etl.vectors.composition import Part, Recipes, compose
from kotokura.etl.vectors.lanes import Floats
from kotokura.etl.vectors.settings import TrainingSettings
from kotokura.etl.vectors.training_text import TrainingText
from kotokura.warehouse import KotokuraError


@dataclass(frozen=True)
class Run:
    """`unseen` are words that subwords should supply. `folder` is for temporary files."""

    text: TrainingText
    settings: TrainingSettings
    recipes: Recipes
    unseen: list[str]
    threads: int
    folder: Path | None = None
    report: Callable[[float], None] | None = None


@dataclass(frozen=True)
class Fitted:
    """`models` are by part, which is None unless the vectors are composed."""

    models: dict[str | None, Floats]
    parts: dict[Part, Floats] = field(default_factory=dict)


def fit(run: Run) -> Fitted:
    model = untrained(run.text, run.settings, run.threads)
    report = run.report or (lambda share: None)
    if run.settings.trainer == "gensim":
        _train_with_gensim(model, run, report)
        fitted = Fitted(
            {None: np.vstack([model.wv.vectors, *map(model.wv.get_vector, run.unseen)])}
        )
    else:
        composition = compose(model, run.recipes)
        train_batched(model, composition.network, run.text, run.settings, run.threads, report)
        fitted = Fitted({None: composition.inputs})
        if run.settings.compose:
            fitted = Fitted(
                {"whole": composition.sums(), "meaning": composition.sums(without="auxiliary")},
                {part: composition.inputs[row] for part, row in composition.rows.items()},
            )
    if not all(np.isfinite(matrix).all() for matrix in fitted.models.values()):
        raise KotokuraError("The training diverged, so nothing was stored. Lower --learning-rate.")
    return fitted


def untrained(text: TrainingText, settings: TrainingSettings, threads: int) -> Any:
    """gensim's vocabulary, sampling tables and first weights, for either trainer."""
    model = (FastText if settings.subwords else Word2Vec)(
        vector_size=settings.dimensions,
        window=settings.window,
        negative=settings.negative,
        sg=int(settings.architecture == "skipgram"),
        sample=settings.sample,
        alpha=settings.learning_rate,
        min_alpha=min(1e-4, settings.learning_rate),
        min_count=1,
        sorted_vocab=0,
        seed=settings.seed,
        workers=threads,
    )
    model.build_vocab_from_freq(dict(text.counts), corpus_count=len(text.starts) - 1)
    return model


def _train_with_gensim(model: Any, run: Run, report: Callable[[float], None]) -> None:
    """From a file, which is gensim's fastest way."""

    class Epochs(CallbackAny2Vec):  # type: ignore[misc]
        done = 0

        def on_epoch_end(self, _: object) -> None:
            self.done += 1
            report(self.done / run.settings.epochs)

    with tempfile.TemporaryDirectory(dir=run.folder, ignore_cleanup_errors=True) as folder:
        path = Path(folder) / "sentences.txt"
        _write_sentences(run.text, path)
        report(0)
        with threadpool_limits(1):
            model.train(
                corpus_file=str(path),
                total_words=len(run.text.tokens),
                epochs=run.settings.epochs,
                callbacks=[Epochs()],
            )


def _write_sentences(text: TrainingText, path: Path) -> None:
    words = pa.array(list(text.counts))
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for first in range(0, len(text.starts) - 1, 20_000):
            starts = text.starts[first : first + 20_001]
            spelled = words.take(text.tokens[starts[0] : starts[-1]])
            lines = pc.binary_join(pa.ListArray.from_arrays(starts - starts[0], spelled), " ")
            file.write("\n".join(lines.to_pylist()) + "\n")
