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

_BLOCK, _BATCH = 256, 30
# A job takes turns between runs of sentences, so a mapped file is still read in pages.
_RUNS_PER_JOB, _SENTENCES_PER_RUN = 128, 32

_Job = tuple[NDArray[np.int64], NDArray[np.float32], kernel.State]


def plan_for(model: Any, settings: TrainingSettings, threads: int) -> kernel.Plan:
    """Updates within a block do not see each other, so it shrinks where one word is very common."""
    keep = model.wv.expandos["sample_int"]
    kept = model.wv.expandos["count"] * (keep / 2**32)
    crowding = kept.max() / kept.sum() * max(threads / 4, 1) ** 0.5
    block = int(np.clip(4 / crowding, 4, _BLOCK))
    repeats = settings.negative * np.diff(model.cum_table, prepend=0).max() / model.cum_table[-1]
    starts = np.arange(0, model.cum_table[-1], 1 << kernel.GUIDE_SHIFT)
    return kernel.Plan(
        keep=keep,
        cumulative=model.cum_table,
        guide=np.searchsorted(model.cum_table, starts, "right").astype(np.int32),
        before=settings.window,
        after=settings.window if settings.context == "both" else 0,
        negative=settings.negative,
        is_skipgram=settings.architecture == "skipgram",
        block=block,
        batch=int(np.clip(block / 4 / max(repeats, 1), 1, _BATCH)),
    )


def train_batched(
    model: Any,
    network: kernel.Network,
    text: TrainingText,
    settings: TrainingSettings,
    threads: int,
    report: Callable[[float], None],
) -> None:
    """Change the network's weights in place, and `report` the share done."""
    plan = plan_for(model, settings, threads)
    jobs = _jobs(text, settings, model.min_alpha)
    lock, stop, done = threading.Lock(), np.zeros(1, np.bool_), 0.0
    tokens = text.tokens.view()
    tokens.flags.writeable = False  # Else numba compiles a second version for a cluster's copy.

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
            while wait(running, timeout=0.2).not_done:
                report(done)
            for worker in running:
                worker.result()
        finally:
            stop[0] = True


def _jobs(
    text: TrainingText, settings: TrainingSettings, last_rate: float
) -> Iterator[tuple[float, _Job]]:
    """Every sentence once an epoch, with a learning rate that falls in a straight line."""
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
