"""The five ways to answer, each as a product of query vectors with the vocabulary."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np

from kotokura.etl.analogy.ranking import Floats, Ints
from kotokura.etl.analogy.settings import Method
from kotokura.etl.vectors.storing import unit


@dataclass(frozen=True)
class Queries:
    """`product` maps unit vectors to a matrix with a column for each.

    A question's score combines its three `rows` of that; `scale` turns the score into a cosine.
    """

    product: Callable[[Floats], Floats]
    rows: Ints
    scale: Floats | float = 1.0


def with_example(method: Method, vectors: Floats, abc: Ints) -> Queries:
    used, places = np.unique(abc, return_inverse=True)
    rows, matrix = places.reshape(abc.shape).astype(np.int32), vectors[used]
    if method is Method.MULTIPLY:
        return Queries(lambda block: cast(Floats, (matrix @ block.T + 1) / 2), rows)
    cosines, (a, b, c) = matrix @ matrix.T, rows.T
    squares = 3 + 2 * (cosines[b, c] - cosines[a, b] - cosines[a, c])
    return Queries(lambda block: matrix @ block.T, rows, np.maximum(squares, 1e-12) ** -0.5)


def per_pair(
    method: Method, vectors: Floats, asked: Ints, others: list[Ints], noise: Floats
) -> Queries:
    """`others[q]` are the (word, answer) rows of the pairs that question q may learn from."""
    words = vectors[asked]
    if method is Method.AVERAGE:
        offsets = [(vectors[pairs[:, 1]] - vectors[pairs[:, 0]]).mean(axis=0) for pairs in others]
        words = unit(words + np.reshape(offsets, words.shape))
    # A last row of zeros stands in for A and B.
    matrix = np.pad(words, ((0, 1), (0, 0)))
    rows = np.full((len(asked), 3), len(asked), np.int32)
    rows[:, 2] = np.arange(len(asked))
    if method is not Method.LRCOS:
        return Queries(lambda block: matrix @ block.T, rows)
    weights = np.zeros((len(matrix), matrix.shape[1] + 1), np.float32)
    for q, pairs in enumerate(others):
        weights[q] = classifier(vectors[pairs[:, 1]], np.vstack([vectors[pairs[:, 0]], noise]))

    def product(block: Floats) -> Floats:
        logits = weights[:, :-1] @ block.T + weights[:, -1:]
        scores: Floats = matrix @ block.T / (1 + np.exp(-logits))
        return scores

    return Queries(product, rows)


def classifier(positives: Floats, negatives: Floats) -> Floats:
    """Weights, then intercept, of a logistic regression: L2 penalty of 1, classes balanced."""
    from scipy.optimize import minimize
    from scipy.special import expit

    sizes = [len(positives), len(negatives)]
    examples = np.pad(np.vstack([positives, negatives]), ((0, 0), (0, 1)), constant_values=1)
    signed = examples * np.repeat([1.0, -1.0], sizes)[:, None]
    shares = np.repeat(sum(sizes) / 2 / np.array(sizes), sizes)

    def loss(weights: Floats) -> tuple[float, Floats]:
        margins, penalized = signed @ weights, np.append(weights[:-1], 0)
        value = shares @ np.logaddexp(0, -margins) + penalized @ penalized / 2
        return value, penalized - (shares * expit(-margins)) @ signed

    fitted: Floats = minimize(loss, np.zeros(examples.shape[1]), jac=True, method="L-BFGS-B").x
    return fitted
