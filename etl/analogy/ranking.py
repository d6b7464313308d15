"""Ranks a vocabulary for many questions at once, a block of words at a time.

Every score is made of three rows of one small matrix product, so that a question costs no
product of its own.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kotokura.etl.running.compiling import exact_kernel

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]

TOP = 10
_STRETCH = 128


class Tally(NamedTuple):
    """One row per question.

    `rows` are those of A, B and C in the product, and `barred` their positions in the vocabulary.
    `ahead` counts the words that beat the answer, whose position and score are given.
    """

    rows: Ints
    barred: Ints
    answers: Ints
    answer_scores: Floats
    ahead: Ints
    best: Ints
    best_scores: Floats


def combine(a: Any, b: Any, c: Any, multiply: bool) -> Any:
    return b * c / (a + np.float32(1e-6)) if multiply else b + c - a


_combine = exact_kernel(combine)


@exact_kernel
def count_block(tally: Tally, product: Floats, first: int, multiply: bool) -> None:
    """Take in the words from position `first` on. Blocks must come in order of position."""
    rows, barred, answers, answer_scores, ahead, best, best_scores = tally
    size = product.shape[1]
    for q in range(len(rows)):
        a, b, c = rows[q, 0], rows[q, 1], rows[q, 2]
        target, answer, count = answer_scores[q], answers[q], 0
        for start in range(0, size, _STRETCH):
            # Unsigned, or numba checks each index for being negative and nothing vectorizes.
            stretch = range(np.uint64(start), np.uint64(min(start + _STRETCH, size)))
            tenth, above, notable = best_scores[q, TOP - 1], np.int32(0), False
            for at in stretch:
                score = _combine(product[a, at], product[b, at], product[c, at], multiply)
                above = np.int32(above + (score > target))
                notable |= (score > tenth) | (score == target)
            count += int(above)
            for at in stretch if notable else range(np.uint64(0), np.uint64(0)):
                score = _combine(product[a, at], product[b, at], product[c, at], multiply)
                if score > best_scores[q, TOP - 1] or score == target:
                    word = first + np.int64(at)
                    if word != barred[q, 0] and word != barred[q, 1] and word != barred[q, 2]:
                        count += score == target and word < answer
                        _insert(best, best_scores, q, word, score)
        for word in (barred[q, 0], barred[q, 1], barred[q, 2], answer):
            place = word - first
            if 0 <= place < size:
                score = _combine(product[a, place], product[b, place], product[c, place], multiply)
                count -= score > target
        ahead[q] += count


@exact_kernel
def _insert(best: Ints, scores: Floats, q: int, word: Any, score: Any) -> None:
    at = TOP
    while at and score > scores[q, at - 1]:
        at -= 1
        if at + 1 < TOP:
            best[q, at + 1], scores[q, at + 1] = best[q, at], scores[q, at]
    if at < TOP:
        best[q, at], scores[q, at] = word, score
