"""The methods that answer "A is to B as C is to what?", each as a matrix product.

`vectors` are unit vectors, and words are given as rows of them. `examples[q]` holds the pairs that
question q may learn from, with the word in column 0 and the answer in column 1.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np

from kotokura.etl.analogy.ranking import Floats, Ints
from kotokura.etl.vectors.storing import unit

# Avoids a division by zero where B + C - A has no length.
_SMALLEST_SQUARED_LENGTH = 1e-12
_PLACEBO_SEED = 1


@dataclass(frozen=True)
class Queries:
    """How to score candidate words for many questions at once.

    `product` takes the candidates' unit vectors, and returns a matrix with a column for each.
    `rows[q]` names the three rows of that matrix which `ranking.combine` makes into question q's
    scores. A score times `scale` is the similarity that is stored.
    """

    product: Callable[[Floats], Floats]
    rows: Ints
    scale: Floats | float = 1.0


def add(vectors: Floats, abc: Ints) -> Queries:
    """3CosAdd: the cosine with B + C - A."""
    matrix, rows = _distinct_words(vectors, abc)
    a, b, c = rows.T
    cosines = matrix @ matrix.T
    # The squared length of B + C - A, where each of the three has length 1.
    squared_lengths = 3 + 2 * (cosines[b, c] - cosines[a, b] - cosines[a, c])
    scale = np.maximum(squared_lengths, _SMALLEST_SQUARED_LENGTH) ** -0.5
    return Queries(lambda block: matrix @ block.T, rows, scale[:, None])


def placebo(vectors: Floats, abc: Ints) -> Queries:
    """3CosAdd with nothing in its offsets: each B - A becomes a random direction as long."""
    examples, example_rows = np.unique(abc[:, :2], axis=0, return_inverse=True)
    asked, asked_rows = np.unique(abc[:, 2], return_inverse=True)
    lengths = np.linalg.norm(vectors[examples[:, 1]] - vectors[examples[:, 0]], axis=1)
    random = np.random.default_rng(_PLACEBO_SEED)
    directions = unit(random.standard_normal((len(examples), vectors.shape[1]), np.float32))
    # The random offsets stand in for B, and a row of zeros for A.
    matrix = np.pad(np.vstack([directions * lengths[:, None], vectors[asked]]), ((0, 1), (0, 0)))
    b, c = example_rows.ravel(), len(examples) + asked_rows
    rows = np.column_stack([np.full(len(abc), len(matrix) - 1), b, c]).astype(np.int32)
    squared_lengths = 1 + lengths[b] ** 2 + 2 * (matrix @ matrix.T)[b, c]
    scale = np.maximum(squared_lengths, _SMALLEST_SQUARED_LENGTH) ** -0.5
    return Queries(lambda block: matrix @ block.T, rows, scale[:, None])


def multiply(vectors: Floats, abc: Ints) -> Queries:
    """3CosMul: cos(B) * cos(C) / cos(A), with each cosine moved into the range from 0 to 1."""
    matrix, rows = _distinct_words(vectors, abc)
    return Queries(lambda block: cast(Floats, (matrix @ block.T + 1) / 2), rows)


def neighbour(vectors: Floats, asked: Ints) -> Queries:
    """The baseline: the cosine with C."""
    matrix, rows = _one_query_each(vectors[asked])
    return Queries(lambda block: matrix @ block.T, rows)


def average(vectors: Floats, asked: Ints, examples: list[Ints]) -> Queries:
    """3CosAvg: the cosine with C plus the mean offset from word to answer in the examples."""
    words = vectors[asked]
    offsets = [(vectors[pairs[:, 1]] - vectors[pairs[:, 0]]).mean(axis=0) for pairs in examples]
    matrix, rows = _one_query_each(unit(words + np.reshape(offsets, words.shape)))
    return Queries(lambda block: matrix @ block.T, rows)


def lrcos(vectors: Floats, asked: Ints, examples: list[Ints], noise: Floats) -> Queries:
    """LRCos: the cosine with C, times the probability that the candidate is an answer at all."""
    matrix, rows = _one_query_each(vectors[asked])
    fitted = np.zeros((len(matrix), matrix.shape[1] + 1), np.float32)
    for question, pairs in enumerate(examples):
        words, answers = vectors[pairs[:, 0]], vectors[pairs[:, 1]]
        fitted[question] = classifier(answers, np.vstack([words, noise]))
    weights, intercepts = fitted[:, :-1], fitted[:, -1:]

    def product(block: Floats) -> Floats:
        logits = weights @ block.T + intercepts
        scores: Floats = matrix @ block.T / (1 + np.exp(-logits))
        return scores

    return Queries(product, rows)


def _distinct_words(vectors: Floats, abc: Ints) -> tuple[Floats, Ints]:
    """A matrix with each word of the questions once, and the rows of A, B and C in it."""
    used, rows = np.unique(abc, return_inverse=True)
    return vectors[used], rows.reshape(abc.shape).astype(np.int32)


def _one_query_each(queries: Floats) -> tuple[Floats, Ints]:
    """As `_distinct_words`, for a method without A and B. An extra row of zeros replaces them."""
    zero_row = len(queries)
    rows = np.full((len(queries), 3), zero_row, np.int32)
    rows[:, 2] = np.arange(len(queries))
    return np.pad(queries, ((0, 1), (0, 0))), rows


def classifier(positives: Floats, negatives: Floats) -> Floats:
    """Fits a logistic regression, and returns its weights followed by its intercept.

    The L2 penalty is 1, and the two classes weigh the same whatever their sizes.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    sizes = [len(positives), len(negatives)]
    # The added column of ones is for the intercept.
    examples = np.pad(np.vstack([positives, negatives]), ((0, 0), (0, 1)), constant_values=1)
    signed_examples = examples * np.repeat([1.0, -1.0], sizes)[:, None]
    example_weights = np.repeat(sum(sizes) / 2 / np.array(sizes), sizes)

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        margins = signed_examples @ weights
        penalized = np.append(weights[:-1], 0)  # The intercept has no penalty.
        loss = example_weights @ np.logaddexp(0, -margins) + penalized @ penalized / 2
        gradient = penalized - (example_weights * expit(-margins)) @ signed_examples
        return loss, gradient

    start = np.zeros(examples.shape[1])
    fitted: Floats = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B").x
    return fitted
