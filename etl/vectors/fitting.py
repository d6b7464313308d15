"""One training run, from integers to vectors. It needs no warehouse, so a cluster can run it."""

import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.compute as pc
from gensim.models import FastText, Word2Vec
from gensim.models.callbacks import CallbackAny2Vec
from gensim.models.word2vec import LineSentence
from threadpoolctl import threadpool_limits

from kotokura.etl.vectors.batched import kept_counts, train_batched
from kotokura.etl.vectors.composition import Part, Recipes, compose
from kotokura.etl.vectors.lanes import Floats
from kotokura.etl.vectors.relabelling import Copy, relabelled
from kotokura.etl.vectors.settings import TrainingSettings
from kotokura.etl.vectors.training_text import TrainingText
from kotokura.warehouse import KotokuraError, advice

_NGRAM_ROWS = 2_000_000  # fastText's default.
SHORTEST_NGRAM = 3  # Also its default.
_LAST_LEARNING_RATE = 1e-4  # gensim's default.
# When gensim reads a file, it adds sentences to a batch until that has over 10,000 words. If more
# than 10,000 are left after subsampling, it drops the rest. Subsampling makes enough room for a
# last sentence of up to this many words.
_LONGEST_FROM_FILE = 2_000
_SENTENCES_PER_WRITE = 20_000
# A container's limit, in the two versions of Linux's control groups.
_MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


@dataclass(frozen=True)
class Run:
    """`unseen` are words that subwords should supply. `folder` is for temporary files.

    The `copies` get vectors of their own, which come after the text's words and before the unseen.
    """

    text: TrainingText
    settings: TrainingSettings
    recipes: Recipes
    unseen: list[str]
    threads: int
    folder: Path | None = None
    report: Callable[[float], None] | None = None
    copies: Sequence[Copy] = ()


@dataclass(frozen=True)
class Fitted:
    """`models` has the keys `whole` and `meaning` if the vectors are composed, else only None."""

    models: dict[str | None, Floats]
    parts: dict[Part, Floats]
    has_learned: bool


def fit(run: Run) -> Fitted:
    if not run.copies:
        return _fit(run)
    with tempfile.TemporaryFile(dir=run.folder) as file:
        text = relabelled(run.text, run.copies, file)
        # A copy of a composed word has the same shared parts, and its own part is new.
        of_copies = {
            name: run.recipes[word] for name, word in text.originals.items() if word in run.recipes
        }
        return _fit(replace(run, text=text, recipes={**run.recipes, **of_copies}))


def _fit(run: Run) -> Fitted:
    _check_memory(run)
    model = untrained(run.text, run.settings, run.threads)
    _check_sample(model, run.settings)
    report = run.report or (lambda share: None)
    parts: dict[Part, Floats] = {}
    models: dict[str | None, Floats]
    if run.settings.trainer == "gensim":
        weights = model.wv.vectors_vocab if run.settings.subwords else model.wv.vectors
        initial_sums = weights.sum(axis=1)
        _train_with_gensim(model, run, report)
        models = {None: np.vstack([model.wv.vectors, *map(model.wv.get_vector, run.unseen)])}
    else:
        composition = compose(model, run.recipes)
        weights = composition.inputs
        initial_sums = weights.sum(axis=1)
        train_batched(model, composition.network, run.text, run.settings, run.threads, report)
        models = {None: weights}
        if run.settings.compose:
            models = {"whole": composition.sums(), "meaning": composition.sums(without="auxiliary")}
            parts = {part: weights[row] for part, row in composition.rows.items()}
    if not all(np.isfinite(matrix).all() for matrix in models.values()):
        raise KotokuraError(
            "The training diverged, so nothing was stored."
            f" Lower {advice.option_name('learning_rate')}."
        )
    # Comparing the sums of rows needs no copy of the initial weights.
    has_learned = not np.allclose(weights.sum(axis=1), initial_sums, rtol=0, atol=1e-6)
    return Fitted(models, parts, has_learned)


def _check_memory(run: Run) -> None:
    """Linux grants more memory than it has, and then kills the process with no message."""
    settings = run.settings
    # Input and output weights, and the copies that are made of them at the end.
    if settings.subwords:
        rows = 4 * len(run.text.counts) + _NGRAM_ROWS
    elif settings.compose:
        rows = 5 * len(run.text.counts) + sum(map(len, run.recipes.values()))
    elif settings.trainer == "gensim":
        rows = 3 * len(run.text.counts)
    else:
        rows = 2 * len(run.text.counts)
    needed, free = rows * settings.dimensions * np.float32().itemsize, _free_memory()
    if needed > free:
        if settings.subwords:
            other_way = f"leave out {advice.option_name('subwords')}"
        else:
            other_way = f"raise {advice.option_name('min_count')}"
        raise KotokuraError(
            f"The weights need {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free."
            f" Lower {advice.option_name('dimensions')}, or {other_way}."
        )


def _free_memory() -> int:
    free = int(psutil.virtual_memory().available)
    for path in _MEMORY_LIMITS:
        with suppress(OSError, ValueError):  # The file holds "max" if there is no limit.
            free = min(free, int(Path(path).read_text()))
    return free + int(psutil.swap_memory().free)


def _check_sample(model: Any, settings: TrainingSettings) -> None:
    words_trained_on = settings.epochs * kept_counts(model).sum()
    if words_trained_on < 0.1:
        raise KotokuraError(
            f"{advice.option(sample=settings.sample)} skips nearly every word of this corpus, so"
            " nothing would be learned. Raise it, or keep all words with"
            f" {advice.option(sample=0)}."
        )


def untrained(text: TrainingText, settings: TrainingSettings, threads: int) -> Any:
    """gensim's vocabulary, sampling tables and initial weights, for either trainer."""
    model_class = FastText if settings.subwords else Word2Vec
    model = model_class(
        vector_size=settings.dimensions,
        window=settings.window,
        negative=settings.negative,
        sg=int(settings.architecture == "skipgram"),
        sample=settings.sample,
        alpha=settings.learning_rate,
        min_alpha=min(_LAST_LEARNING_RATE, settings.learning_rate),
        min_count=1,
        sorted_vocab=0,
        seed=settings.seed,
        workers=threads,
    )
    model.build_vocab_from_freq(dict(text.counts), corpus_count=len(text.starts) - 1)
    if settings.subwords:  # A copy has the n-grams of its word, and not those of its name.
        ngrams, row_of = model.wv.buckets_word, model.wv.key_to_index
        for name, word in text.originals.items():
            ngrams[row_of[name]] = ngrams[row_of[word]]
    return model


def _train_with_gensim(model: Any, run: Run, report: Callable[[float], None]) -> None:
    """gensim is fastest when it reads the file itself, so it does unless it would lose words."""

    class Epochs(CallbackAny2Vec):  # type: ignore[misc]
        done = 0

        def on_epoch_end(self, _: object) -> None:
            self.done += 1
            report(self.done / run.settings.epochs)

    with tempfile.TemporaryDirectory(dir=run.folder, ignore_cleanup_errors=True) as folder:
        path = Path(folder) / "sentences.txt"
        _write_sentences(run.text, path)
        source: dict[str, object] = {"corpus_file": str(path)}
        if np.diff(run.text.starts).max() > _LONGEST_FROM_FILE:
            source = {"corpus_iterable": LineSentence(str(path))}
        report(0)
        with threadpool_limits(1):
            model.train(
                **source,
                total_words=len(run.text.tokens),
                epochs=run.settings.epochs,
                callbacks=[Epochs()],
            )


def _write_sentences(text: TrainingText, path: Path) -> None:
    words = pa.array(list(text.counts))
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for first in range(0, len(text.starts) - 1, _SENTENCES_PER_WRITE):
            starts = text.starts[first : first + _SENTENCES_PER_WRITE + 1]
            spelled = words.take(text.tokens[starts[0] : starts[-1]])
            lines = pc.binary_join(pa.ListArray.from_arrays(starts - starts[0], spelled), " ")
            file.write("\n".join(lines.to_pylist()) + "\n")
