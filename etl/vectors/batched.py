"""The batched trainer: runs the kernel over a gensim model's weights, on threads."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kotokura.etl.vectors import kernel
from kotokura.etl.vectors.settings import TrainingSettings
from kotokura.etl.vectors.training_text import TrainingText

# Sizes in words. See `kernel` for what a block and a batch are.
_SMALLEST_BLOCK = 4
_LARGEST_BLOCK = 256
_LARGEST_BATCH = 30
# How often the commonest word may be expected in one block.
_REPEATS_PER_BLOCK = 4
# Blocks shrink further with more threads than this.
_FEW_THREADS = 4
_FEWEST_BATCHES_PER_BLOCK = 4
# Sentences are shuffled in runs of neighbours, so that the mapped file is still read a page at a
# time. A job takes one sentence from each of its runs in turn.
_SENTENCES_PER_RUN = 32
_RUNS_PER_JOB = 128
_SECONDS_BETWEEN_REPORTS = 0.2

# The start and end of each sentence, its learning rate, and the state of the random generator.
_Job = tuple[NDArray[np.int64], NDArray[np.float32], kernel.State]


def plan_for(model: Any, settings: TrainingSettings, threads: int) -> kernel.Plan:
    block = _block_size(model, threads)
    starts = np.arange(0, model.cum_table[-1], 1 << kernel.GUIDE_SHIFT)
    return kernel.Plan(
        keep=model.wv.expandos["sample_int"],
        cumulative=model.cum_table,
        guide=np.searchsorted(model.cum_table, starts, "right").astype(np.int32),
        before=settings.window,
        after=settings.window if settings.context == "both" else 0,
        negative=settings.negative,
        is_skipgram=settings.architecture == "skipgram",
        block=block,
        batch=_batch_size(model, settings.negative, block),
    )


def kept_counts(model: Any) -> Any:
    """How often each word is expected in one epoch, after subsampling."""
    chances = model.wv.expandos["sample_int"] / 2**32  # gensim stores them as 32-bit integers.
    return model.wv.expandos["count"] * chances


def _block_size(model: Any, threads: int) -> int:
    """Updates within a block do not see each other, so it shrinks if one word is very common."""
    kept = kept_counts(model)
    commonest_share = kept.max() / kept.sum()
    crowding = commonest_share * max(threads / _FEW_THREADS, 1) ** 0.5
    return int(np.clip(_REPEATS_PER_BLOCK / crowding, _SMALLEST_BLOCK, _LARGEST_BLOCK))


def _batch_size(model: Any, negative: int, block: int) -> int:
    """A batch shares its negatives, so it shrinks if one word is drawn several times at once."""
    weights = np.diff(model.cum_table, prepend=0)
    repeats = negative * weights.max() / model.cum_table[-1]
    return int(np.clip(block / _FEWEST_BATCHES_PER_BLOCK / max(repeats, 1), 1, _LARGEST_BATCH))


def train_batched(
    model: Any,
    network: kernel.Network,
    text: TrainingText,
    settings: TrainingSettings,
    threads: int,
    report: Callable[[float], None],
) -> None:
    """Changes the network's weights in place. `report` is told the share done, from 0 to 1."""
    plan = plan_for(model, settings, threads)
    jobs = _jobs(text, settings, model.min_alpha)
    lock = threading.Lock()
    stop = np.zeros(1, np.bool_)  # An array, so that a running kernel sees it change.
    done = 0.0
    tokens = text.tokens.view()
    # A mapped file is read-only, but a cluster's copy is not. numba would compile once for each.
    tokens.flags.writeable = False

    def work() -> None:
        nonlocal done
        block, batch = kernel.buffers(plan, settings.dimensions)
        while not stop[0]:
            with lock:
                done, job = next(jobs, (1.0, None))
            if job is None:
                return
            spans, rates, state = job
            kernel.train_sentences(network, plan, block, batch, tokens, spans, rates, state, stop)

    with ThreadPoolExecutor(threads) as pool:
        try:
            running = [pool.submit(work) for _ in range(threads)]
            while wait(running, timeout=_SECONDS_BETWEEN_REPORTS).not_done:
                report(done)
            for worker in running:
                worker.result()
        finally:
            stop[0] = True


def _jobs(
    text: TrainingText, settings: TrainingSettings, last_rate: float
) -> Iterator[tuple[float, _Job]]:
    """Each job, with the share of the training that comes before it.

    An epoch has every sentence once. The learning rate falls linearly over all epochs.
    """
    random = np.random.default_rng(settings.seed)
    sentences, done = len(text.starts) - 1, 0
    total = len(text.tokens) * settings.epochs
    for _ in range(settings.epochs):
        runs = random.permutation(np.arange(0, sentences, _SENTENCES_PER_RUN))
        for first in range(0, len(runs), _RUNS_PER_JOB):
            order = np.add.outer(np.arange(_SENTENCES_PER_RUN), runs[first : first + _RUNS_PER_JOB])
            order = order[order < sentences]
            spans = np.column_stack([text.starts[order], text.starts[order + 1]])
            reached = done + np.cumsum(spans[:, 1] - spans[:, 0])
            rates = np.interp(reached, [0, total], [settings.learning_rate, last_rate])
            state = random.integers(2**63, size=1, dtype=np.uint64)
            yield done / total, (spans, rates.astype(np.float32), state)
            done = int(reached[-1])
