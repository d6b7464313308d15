"""Ranks a vocabulary for many questions at once, a block of words at a time.

The questions share one small matrix product, which has a column for each word of the block. A
question's scores are made from three of its rows. Of two words with equal scores, the one that is
earlier in the vocabulary ranks first.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kotokura.etl.running.compiling import exact_kernel

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]

TOP = 10
# Stands where there is no word, or where the model does not know the word.
NO_WORD = -1
# This many words are scored together with vector instructions. Few such stretches hold a word that
# needs a closer look.
_STRETCH = 128
# Keeps 3CosMul from dividing by zero. gensim uses the same value.
_EPSILON = np.float32(1e-6)


class Tally(NamedTuple):
    """What is known so far, with one row per question. Words are positions in the vocabulary."""

    rows: Ints  # The rows of A, B and C in the product.
    excluded: Ints  # A, B and C, which are not candidates. No word stands here twice.
    answers: Ints
    answer_scores: Floats
    ahead: Ints  # How many candidates rank before the answer.
    best: Ints  # The `TOP` best candidates, best first.
    best_scores: Floats


def combine(a: Any, b: Any, c: Any, multiply: bool) -> Any:
    """A candidate's score, from its similarities to A, B and C."""
    return b * c / (a + _EPSILON) if multiply else b + c - a


_combine = exact_kernel(combine)


@exact_kernel
def count_block(tally: Tally, product: Floats, first: int, multiply: bool) -> None:
    """Adds the words from position `first` on to the tally. Blocks must come in rising order."""
    rows, excluded, answers, answer_scores, ahead, best, best_scores = tally
    size = product.shape[1]
    for question in range(len(rows)):
        a, b, c = rows[question, 0], rows[question, 1], rows[question, 2]
        given = excluded[question, 0], excluded[question, 1], excluded[question, 2]
        answer, answer_score = answers[question], answer_scores[question]
        count = 0
        for start in range(0, size, _STRETCH):
            # Unsigned, or numba checks each index for being negative and nothing vectorizes.
            stretch = range(np.uint64(start), np.uint64(min(start + _STRETCH, size)))

            # The fast loop counts higher scores. It must have no branches.
            tenth_score = best_scores[question, TOP - 1]
            higher, needs_closer_look = np.int32(0), False
            for at in stretch:
                score = _combine(product[a, at], product[b, at], product[c, at], multiply)
                higher = np.int32(higher + (score > answer_score))
                needs_closer_look |= (score > tenth_score) | (score == answer_score)
            count += int(higher)
            if not needs_closer_look:
                continue

            # The slow loop counts ties with the answer, and updates the best words.
            for at in stretch:
                score = _combine(product[a, at], product[b, at], product[c, at], multiply)
                word = first + np.int64(at)
                if score == answer_score and word < answer and word not in given:
                    count += 1
                if score > best_scores[question, TOP - 1] and word not in given:
                    _insert(best, best_scores, question, word, score)

        # The fast loop also counted A, B and C. It may even have counted the answer, whose score
        # came from another product and can differ in its last digit.
        for word in (*given, answer):
            place = word - first
            if 0 <= place < size:
                score = _combine(product[a, place], product[b, place], product[c, place], multiply)
                if score > answer_score:
                    count -= 1
        ahead[question] += count


@exact_kernel
def _insert(best: Ints, scores: Floats, question: int, word: Any, score: Any) -> None:
    """Puts a word that beats the last of the best words in its place, after any that it ties."""
    at = TOP - 1
    while at > 0 and score > scores[question, at - 1]:
        best[question, at] = best[question, at - 1]
        scores[question, at] = scores[question, at - 1]
        at -= 1
    best[question, at] = word
    scores[question, at] = score
