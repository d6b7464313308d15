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
    round_up,
    spread,
    store,
    sum_rows,
)

State = NDArray[np.uint64]

GUIDE_SHIFT = 15
# As in gensim, a score beyond this size gives no gradient.
_LARGEST_SCORE = 6
# An input vector is requested from memory this many words before it is needed.
_PREFETCH_DISTANCE = 4


class Network(NamedTuple):
    """Word w's input vector is the sum of `inputs[parts[part_starts[w]:part_starts[w + 1]]]`."""

    inputs: Floats
    outputs: Floats
    part_starts: Ints
    parts: Ints
    part_rates: Floats


class Plan(NamedTuple):
    """`keep` and `cumulative` are gensim's tables for subsampling and for drawing negatives.

    `guide[r >> GUIDE_SHIFT]` is where to start looking for r in `cumulative`. `before` and `after`
    are the window on each side. `block` and `batch` are sizes in words.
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
    """The context of position i is `range(left[i], right[i])`, without i itself.

    Position i has row i + 1 of `vectors`, whose row 0 stays zero, and row i of `gradients`.
    """

    words: Ints
    left: Ints
    right: Ints
    vectors: Floats
    gradients: Floats


class Batch(NamedTuple):
    """Each row predicts `targets[row]` from `hidden[row]`, for position `places[row]`.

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
    # A block that is almost full can still receive a whole block of words, and their context.
    size = 2 * plan.block + plan.before + plan.after + 1
    rows, negatives = round_up(plan.batch, TILE), round_up(plan.negative, TILE)
    words, left, right, places, targets = np.zeros((5, size + rows), np.int32)
    block = Block(words, left, right, aligned(size, dimensions), aligned(size, dimensions))
    batch = Batch(
        places=places,
        targets=targets,
        negatives=np.zeros(negatives, np.int32),
        counting=np.arange(rows, dtype=np.int32),
        hidden=aligned(rows, dimensions),
        gradient=aligned(rows, dimensions),
        errors=aligned(negatives, rows),
    )
    return block, batch


@kernel
def _random(state: State) -> int:
    """The top 32 bits of a linear congruential generator, with Knuth's constants."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return np.int64(state[0] >> np.uint64(32))  # type: ignore[return-value]


@kernel
def _random_below(limit: Any, state: State) -> Any:
    """A random integer from 0 to `limit` - 1. Scaling is faster than taking a remainder."""
    return (_random(state) * np.int64(limit)) >> 32


@kernel
def _error(label: Any, score: Any) -> Any:
    """label - sigmoid(score).

    A call of `exp` would not vectorize. So exp(-score / 16) is taken from its Taylor series, and
    then squared four times.
    """
    one, x = np.float32(1), score * np.float32(-1 / 16)
    power = one + x * (one + x * (np.float32(1 / 2) + x * (np.float32(1 / 6) + x / np.float32(24))))
    for _ in range(4):
        power *= power
    return label - one / (one + power) if abs(score) < np.float32(_LARGEST_SCORE) else np.float32(0)


@kernel
def _draw_negatives(plan: Plan, outputs: Floats, negatives: Ints, state: State) -> None:
    for k in range(plan.negative):
        drawn = _random_below(plan.cumulative[-1], state)
        word = plan.guide[drawn >> GUIDE_SHIFT]
        while plan.cumulative[word] <= drawn:
            word += 1
        negatives[k] = word
        prefetch(outputs, word)


@kernel
def learn(batch: Batch, rows: int, negative: int, outputs: Floats, rate: Any) -> None:
    """One gradient step on `outputs`. Leaves the step for each hidden row in `batch.gradient`."""
    hidden, gradient = batch.hidden, batch.gradient
    errors, negatives = batch.errors, batch.negatives

    # The error of each row for each negative.
    dot_products(errors, outputs, negatives, hidden, rows)
    for k in range(len(negatives)):
        # The error is 0 where the negative is the row's own target, and in the padding of a tile.
        word, used = negatives[k], np.int32(rows if k < negative else 0)
        for row in range(errors.shape[1]):
            error = rate * _error(np.float32(0), errors[k, row])
            errors[k, row] = error if (row < used) & (batch.targets[row] != word) else np.float32(0)

    # The negatives' share of the gradient.
    for row in range(rows):
        clear_row(gradient, row)
    padded_rows = rows + -rows % TILE
    add_products(gradient, batch.counting[:padded_rows], errors.T, outputs, negatives)

    # The targets' share, and the updates of the targets and the negatives.
    for row in range(rows):
        word = batch.targets[row]
        error = rate * _error(np.float32(1), dot_rows(hidden, row, outputs, word))
        add_row(gradient, row, error, outputs, word)
        add_row(outputs, word, error, hidden, row)
    add_products(outputs, negatives, errors, hidden, batch.counting[:rows])


@kernel
def _gather(network: Network, block: Block, size: int, running: bool) -> None:
    """Copies word i's input vector to row i + 1 of the block.

    If `running`, the row gets the sum of the vectors of words 0 to i instead.
    """
    for i in range(size):
        word, last = block.words[i], i if running else 0
        prefetch(network.inputs, block.words[min(i + _PREFETCH_DISTANCE, size - 1)])
        for part in range(network.part_starts[word], network.part_starts[word + 1]):
            sum_rows(block.vectors, i + 1, block.vectors, last, network.inputs, network.parts[part])
            last = i + 1


@kernel
def _scatter(network: Network, block: Block, size: int, running: bool) -> None:
    """Adds row i of the gradients to word i's parts, and clears it.

    If `running`, the parts get the sum of rows 0 to i instead.
    """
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
    """Predicts each word from the mean of its context.

    The block holds running sums, so a window of any width needs only four rows: its two ends, and
    the two sides of the word itself. The gradient goes back through the same four rows.
    """
    stride = (size + plan.batch - 1) // plan.batch
    for first in range(stride):
        _draw_negatives(plan, outputs, batch.negatives, state)
        rows = 0
        for i in range(first, size, stride):
            left, right = block.left[i], block.right[i]
            context_size = right - left - 1
            if context_size > 0:
                prefetch(outputs, block.words[i])
                share = np.float32(1) / np.float32(context_size)
                for column in range(0, outputs.shape[1], WIDTH):
                    mean = plus(spread(0), spread(-share), load(block.vectors, left, column))
                    mean = plus(mean, spread(share), load(block.vectors, i, column))
                    mean = plus(mean, spread(-share), load(block.vectors, i + 1, column))
                    mean = plus(mean, spread(share), load(block.vectors, right, column))
                    store(batch.hidden, rows, column, mean)
                batch.places[rows], batch.targets[rows] = i, block.words[i]
                rows += 1
        learn(batch, rows, plan.negative, outputs, rate)
        # As in gensim, every context word takes the whole gradient of the mean.
        for row in range(rows):
            i = batch.places[row]
            add_row(block.gradients, block.left[i], 1, batch.gradient, row)
            add_row(block.gradients, i, -1, batch.gradient, row)
            add_row(block.gradients, i + 1, 1, batch.gradient, row)
            add_row(block.gradients, block.right[i], -1, batch.gradient, row)


@kernel
def _skipgram(
    plan: Plan, outputs: Floats, block: Block, size: int, batch: Batch, rate: Any, state: State
) -> None:
    """Predicts each word from each word of its context.

    It takes one distance at a time, so that a batch holds no position twice.
    """
    stride = (size + plan.batch - 1) // plan.batch
    turns = stride * plan.batch
    for distance in range(-plan.before, plan.after + 1):
        if distance == 0:
            continue
        rows = 0
        for turn in range(turns):
            # Positions go in steps of `stride`, so that those in one batch are far apart.
            i = turn % plan.batch * stride + turn // plan.batch
            place = i + distance
            if i < size and block.left[i] <= place < block.right[i]:
                # The context word's vector, with what it has learned in this block so far.
                sum_rows(batch.hidden, rows, block.vectors, place + 1, block.gradients, place)
                batch.places[rows], batch.targets[rows] = place, block.words[i]
                rows += 1
            is_last_turn = turn == turns - 1
            if rows == plan.batch or (is_last_turn and rows > 0):
                _draw_negatives(plan, outputs, batch.negatives, state)
                learn(batch, rows, plan.negative, outputs, rate)
                for row in range(rows):
                    add_row(block.gradients, batch.places[row], 1, batch.gradient, row)
                rows = 0


@kernel
def _pack(plan: Plan, block: Block, size: int, kept: Ints, first: int, state: State) -> int:
    """Appends up to `plan.block` words of the sentence `kept` to the block. Returns its new size.

    They start at `first`. The words around them are appended too, but only to serve as context.
    """
    last = min(first + plan.block, len(kept))
    start, end = max(first - plan.before, 0), min(last + plan.after, len(kept))
    shift = size - start
    for at in range(start, end):
        reach = 0
        if first <= at < last:
            # Like gensim, narrow each window at random, which weights near words more.
            reach = 1 + _random_below(plan.before, state)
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
            # Subsampling without a branch: the next word overwrites one that is not kept.
            sentence[length] = tokens[at]
            length += plan.keep[tokens[at]] >= _random(state)
        # At least once, so that an empty last sentence still finishes the block.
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
