"""The batched trainer's inner loop: gensim's objective, arranged for the cache.

Sentences from far-apart places are packed into a block of a few hundred words. Each word's input
vector is read once per block and its gradient written once. Within the block, batches of
positions share one draw of negatives, which makes their updates three small matrix products.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kotokura.etl.running.compiling import kernel
from kotokura.etl.vectors.lanes import (
    TILE,
    WIDTH,
    Floats,
    Ints,
    add_products,
    add_row,
    aligned,
    clear_row,
    dot_products,
    dot_rows,
    load,
    plus,
    prefetch,
    spread,
    store,
    sum_rows,
)

State = NDArray[np.uint64]

GUIDE_SHIFT = 15


class Network(NamedTuple):
    """Word w's input vector is the sum of `inputs[parts[part_starts[w]:part_starts[w + 1]]]`."""

    inputs: Floats
    outputs: Floats
    part_starts: Ints
    parts: Ints
    part_rates: Floats


class Plan(NamedTuple):
    """`keep` and `cumulative` are gensim's tables for subsampling and for drawing negatives.

    `guide[r >> GUIDE_SHIFT]` is where to start looking for r in `cumulative`.
    """

    keep: NDArray[np.uint32]
    cumulative: NDArray[np.uint32]
    guide: Ints
    before: int
    after: int
    negative: int
    is_skipgram: bool
    block: int
    batch: int


class Block(NamedTuple):
    """The context of position i is `left[i]` up to `right[i]`, without i."""

    words: Ints
    left: Ints
    right: Ints
    vectors: Floats
    gradients: Floats


class Batch(NamedTuple):
    """Row b predicts `targets[b]` from `hidden[b]`, and belongs to position `places[b]`.

    `errors` has a row per negative. `counting` is 0, 1, 2 and so on.
    """

    places: Ints
    targets: Ints
    negatives: Ints
    counting: Ints
    hidden: Floats
    gradient: Floats
    errors: Floats


def buffers(plan: Plan, dimensions: int) -> tuple[Block, Batch]:
    size = 2 * plan.block + plan.before + plan.after + 1
    rows, negatives = (count + -count % TILE for count in (plan.batch, plan.negative))
    words, left, right, places, targets = np.zeros((5, size + rows), np.int32)
    return (
        Block(words, left, right, aligned(size, dimensions), aligned(size, dimensions)),
        Batch(
            places,
            targets,
            np.zeros(negatives, np.int32),
            np.arange(rows, dtype=np.int32),
            aligned(rows, dimensions),
            aligned(rows, dimensions),
            aligned(negatives, rows),
        ),
    )


@kernel
def _random(state: State) -> int:
    """The top 32 bits of a linear congruential generator, with Knuth's constants."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return np.int64(state[0] >> np.uint64(32))  # type: ignore[return-value]


@kernel
def _error(label: Any, score: Any) -> Any:
    """Label minus sigmoid; as in gensim, 0 beyond a score of 6. This exponential vectorizes."""
    one, x = np.float32(1), score * np.float32(-1 / 16)
    power = one + x * (one + x * (np.float32(1 / 2) + x * (np.float32(1 / 6) + x / np.float32(24))))
    for _ in range(4):
        power *= power
    return label - one / (one + power) if abs(score) < np.float32(6) else np.float32(0)


@kernel
def _draw_negatives(plan: Plan, outputs: Floats, negatives: Ints, state: State) -> None:
    for k in range(plan.negative):
        drawn = (_random(state) * np.int64(plan.cumulative[-1])) >> 32
        word = plan.guide[drawn >> GUIDE_SHIFT]
        while plan.cumulative[word] <= drawn:
            word += 1
        negatives[k] = word
        prefetch(outputs, word)


@kernel
def learn(batch: Batch, rows: int, negative: int, outputs: Floats, rate: Any) -> None:
    """One gradient step on `outputs`. Leaves the step for each hidden row in `batch.gradient`."""
    hidden, gradient, errors, negatives = (
        batch.hidden,
        batch.gradient,
        batch.errors,
        batch.negatives,
    )
    dot_products(errors, outputs, negatives, hidden, rows)
    for k in range(len(negatives)):
        # A word is no negative for itself, and what only pads a tile must have no effect.
        word, used = negatives[k], np.int32(rows if k < negative else 0)
        for b in range(errors.shape[1]):
            error = rate * _error(np.float32(0), errors[k, b])
            errors[k, b] = error if (b < used) & (batch.targets[b] != word) else np.float32(0)
    for b in range(rows):
        clear_row(gradient, b)
    add_products(gradient, batch.counting[: rows + -rows % TILE], errors.T, outputs, negatives)
    for b in range(rows):
        word = batch.targets[b]
        error = rate * _error(np.float32(1), dot_rows(hidden, b, outputs, word))
        add_row(gradient, b, error, outputs, word)
        add_row(outputs, word, error, hidden, b)
    add_products(outputs, negatives, errors, hidden, batch.counting[:rows])


@kernel
def _gather(network: Network, block: Block, size: int, running: bool) -> None:
    """Row i + 1 gets word i's input vector, or if `running` the sum of all up to it."""
    for i in range(size):
        word, last = block.words[i], i if running else 0
        prefetch(network.inputs, block.words[min(i + 4, size - 1)])
        for part in range(network.part_starts[word], network.part_starts[word + 1]):
            sum_rows(block.vectors, i + 1, block.vectors, last, network.inputs, network.parts[part])
            last = i + 1


@kernel
def _scatter(network: Network, block: Block, size: int, running: bool) -> None:
    """Add row i of the gradients, or if `running` the sum of all up to it, to word i's parts."""
    for i in range(size):
        word = block.words[i]
        for part in range(network.part_starts[word], network.part_starts[word + 1]):
            add_row(
                network.inputs, network.parts[part], network.part_rates[part], block.gradients, i
            )
        if running:
            add_row(block.gradients, i + 1, 1, block.gradients, i)
        clear_row(block.gradients, i)
    clear_row(block.gradients, size)


@kernel
def _cbow(
    plan: Plan, outputs: Floats, block: Block, size: int, batch: Batch, rate: Any, state: State
) -> None:
    """Running sums make a window's mean, and its update, cost the same at any width."""
    stride = (size + plan.batch - 1) // plan.batch
    for first in range(stride):
        _draw_negatives(plan, outputs, batch.negatives, state)
        rows = 0
        for i in range(first, size, stride):
            left, right = block.left[i], block.right[i]
            if right - left > 1:
                prefetch(outputs, block.words[i])
                share = np.float32(1) / np.float32(right - left - 1)
                for d in range(0, outputs.shape[1], WIDTH):
                    mean = plus(spread(0), spread(-share), load(block.vectors, left, d))
                    mean = plus(mean, spread(share), load(block.vectors, i, d))
                    mean = plus(mean, spread(-share), load(block.vectors, i + 1, d))
                    mean = plus(mean, spread(share), load(block.vectors, right, d))
                    store(batch.hidden, rows, d, mean)
                batch.places[rows], batch.targets[rows] = i, block.words[i]
                rows += 1
        learn(batch, rows, plan.negative, outputs, rate)
        # As in gensim, every context word takes the whole gradient of the mean.
        for b in range(rows):
            i = batch.places[b]
            add_row(block.gradients, block.left[i], 1, batch.gradient, b)
            add_row(block.gradients, i, -1, batch.gradient, b)
            add_row(block.gradients, i + 1, 1, batch.gradient, b)
            add_row(block.gradients, block.right[i], -1, batch.gradient, b)


@kernel
def _skipgram(
    plan: Plan, outputs: Floats, block: Block, size: int, batch: Batch, rate: Any, state: State
) -> None:
    """One distance at a time, so that a batch holds no position twice."""
    stride = (size + plan.batch - 1) // plan.batch
    for distance in range(-plan.before, plan.after + 1):
        rows = 0
        for turn in range(stride * plan.batch if distance else 0):
            i = turn % plan.batch * stride + turn // plan.batch
            place = i + distance
            if i < size and block.left[i] <= place < block.right[i]:
                sum_rows(batch.hidden, rows, block.vectors, place + 1, block.gradients, place)
                batch.places[rows], batch.targets[rows] = place, block.words[i]
                rows += 1
            if rows == plan.batch or (rows and turn == stride * plan.batch - 1):
                _draw_negatives(plan, outputs, batch.negatives, state)
                learn(batch, rows, plan.negative, outputs, rate)
                for b in range(rows):
                    add_row(block.gradients, batch.places[b], 1, batch.gradient, b)
                rows = 0


@kernel
def _pack(plan: Plan, block: Block, size: int, kept: Ints, first: int, state: State) -> int:
    """Add a block's worth of a sentence from `first` on, with the neighbours that it needs."""
    last = min(first + plan.block, len(kept))
    start, end = max(first - plan.before, 0), min(last + plan.after, len(kept))
    shift = size - start
    for at in range(start, end):
        # Like gensim, narrow each window at random, which weights near words more.
        reach = 1 + (_random(state) * plan.before >> 32) if first <= at < last else 0
        block.words[shift + at] = kept[at]
        block.left[shift + at] = shift + max(at - reach, start)
        block.right[shift + at] = shift + min(at + min(reach, plan.after) + 1, end)
    return shift + end


@kernel
def train_sentences(
    network: Network,
    plan: Plan,
    block: Block,
    batch: Batch,
    tokens: Ints,
    spans: NDArray[np.int64],
    rates: Floats,
    state: State,
    stop: NDArray[np.bool_],
) -> None:
    """Learn from `tokens[start:end]` for each span at its rate, until a thread sets `stop`."""
    sentence = np.empty((spans[:, 1] - spans[:, 0]).max(), np.int32)
    size = 0
    for number in range(len(spans)):
        length = 0
        for at in range(spans[number, 0], spans[number, 1]):
            sentence[length] = tokens[at]
            length += plan.keep[tokens[at]] >= _random(state)
        for first in range(0, max(length, 1), plan.block):
            size = _pack(plan, block, size, sentence[:length], first, state)
            if size >= plan.block or number == len(spans) - 1:
                _gather(network, block, size, not plan.is_skipgram)
                if plan.is_skipgram:
                    _skipgram(plan, network.outputs, block, size, batch, rates[number], state)
                else:
                    _cbow(plan, network.outputs, block, size, batch, rates[number], state)
                _scatter(network, block, size, not plan.is_skipgram)
                size = 0
                if stop[0]:
                    return
