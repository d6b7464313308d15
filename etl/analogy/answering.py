"""Answers several pair sets and methods in one pass over a model's vectors.

Each question's accepted answer is scored first. The pass then counts the words that beat it, and
keeps the ten best words. So no question needs the scores of the whole vocabulary in memory.
"""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from kotokura.etl.analogy import ranking
from kotokura.etl.analogy.questions import Questions, Vocabulary, read_questions, read_vocabulary
from kotokura.etl.analogy.ranking import NO_WORD, TOP, Floats, Ints, Tally
from kotokura.etl.analogy.settings import Method
from kotokura.etl.vectors import storing
from kotokura.etl.vectors.sources import Vectors
from kotokura.warehouse import Warehouse

_WORDS_PER_BLOCK = 8192
# Small enough for the product to stay in the processor's cache.
_WORDS_PER_PRODUCT = 1024
# Each thread repeats the product, so a thread is added only for this many questions.
_QUESTIONS_PER_THREAD = 4000


def answer_all(
    warehouse: Warehouse,
    vectors: Vectors,
    asked: Sequence[tuple[str, Method]],
    report: Callable[[int, int], None] | None = None,
    *,
    only_pairs: Sequence[int] | None = None,
) -> list[pa.Table]:
    """For each pair set and method, its rows of `analogy_ranks`.

    `report` is told how many words are done, and of how many.
    """
    with threadpool_limits(1), ThreadPoolExecutor(warehouse.threads) as pool:
        vocabulary = read_vocabulary(warehouse, vectors, [pair_set for pair_set, _ in asked])
        runs, jobs = [], []
        for pair_set, method in asked:
            questions = read_questions(warehouse, vocabulary, pair_set, method, only_pairs)
            tally = _empty_tally(questions, vocabulary)
            runs.append((questions, tally))
            jobs += [(questions, share) for share in _shares(tally, warehouse.threads)]
        for first, stored in vectors.blocks(_WORDS_PER_BLOCK):
            block = storing.unit(stored)
            counting = [pool.submit(_count, *job, first, block) for job in jobs]
            for future in counting:
                future.result()
            if report:
                report(first + len(block), len(vocabulary.words))
        return [_results(questions, tally, vocabulary) for questions, tally in runs]


def _empty_tally(questions: Questions, vocabulary: Vocabulary) -> Tally:
    answers, answer_scores = _best_accepted_answers(questions, vocabulary)
    size = len(answers)
    return Tally(
        rows=questions.queries.rows,
        excluded=_without_repeats(vocabulary.positions_of(questions.abc)),
        answers=vocabulary.positions_of(answers),
        answer_scores=answer_scores,
        ahead=np.zeros(size, np.int32),
        best=np.full((size, TOP), NO_WORD, np.int32),
        best_scores=np.full((size, TOP), -np.inf, np.float32),
    )


def _best_accepted_answers(questions: Questions, vocabulary: Vocabulary) -> tuple[Ints, Floats]:
    """For each question, the accepted answer with the highest score, and that score.

    A, B and C cannot be answers. A question that accepts no other word gets `NO_WORD`.
    """
    product = questions.queries.product(vocabulary.vectors)
    best = np.full(len(questions.abc), NO_WORD)
    best_scores = np.full(len(questions.abc), -np.inf, np.float32)
    for answers in questions.accepted.T:
        a, b, c = product[questions.queries.rows.T, answers]
        scores = ranking.combine(a, b, c, questions.method is Method.MULTIPLY)
        is_in_question = (answers[:, None] == questions.abc).any(axis=1)
        is_better = (answers != NO_WORD) & ~is_in_question & (scores > best_scores)
        best[is_better] = answers[is_better]
        best_scores[is_better] = scores[is_better]
    return best, best_scores


def _without_repeats(words: Ints) -> Ints:
    """Sorts each row, and puts `NO_WORD` for a repeated word: 7, 3, 7 becomes 3, 7, NO_WORD."""
    words = np.sort(words, axis=1)
    is_repeat = words[:, 1:] == words[:, :-1]
    words[:, 1:][is_repeat] = NO_WORD
    return words


def _shares(tally: Tally, threads: int) -> list[Tally]:
    """Divides the questions among threads. The shares are views, so they fill the whole tally."""
    count = min(threads, math.ceil(len(tally.rows) / _QUESTIONS_PER_THREAD))
    if count == 0:
        return []
    split_columns = [np.array_split(np.asarray(column), count) for column in tally]
    return [Tally(*columns) for columns in zip(*split_columns, strict=True)]


def _count(questions: Questions, share: Tally, first: int, block: Floats) -> None:
    """Adds a block of unit vectors to a tally. `first` is the position of its first word."""
    for start in range(0, len(block), _WORDS_PER_PRODUCT):
        product = questions.queries.product(block[start : start + _WORDS_PER_PRODUCT])
        ranking.count_block(share, product, first + start, questions.method is Method.MULTIPLY)


def _ranks(tally: Tally) -> Ints:
    """The rank of each question's answer, from 1. It is 0 if the question has no answer.

    The answer was scored in another product than the ten best words, so the last digit of its
    score may differ. The list of ten decides, so that the rank never contradicts it.
    """
    is_answer = tally.best == tally.answers[:, None]
    rank_in_list = is_answer.argmax(axis=1) + 1
    rank_below_list = np.maximum(tally.ahead, TOP) + 1
    ranks = np.where(is_answer.any(axis=1), rank_in_list, rank_below_list)
    return np.where(tally.answers == NO_WORD, 0, ranks)


def _honest_ranks(questions: Questions, tally: Tally, vocabulary: Vocabulary, ranks: Ints) -> Ints:
    """The ranks if A, B and C are candidates too. It is 0 if the question has no answer.

    If one of them is itself an accepted answer, as in cut : cut, it counts when it is among the
    ten best words.
    """
    given = _without_repeats(questions.abc)
    a, b, c = questions.queries.product(vocabulary.vectors)[
        questions.queries.rows.T[:, :, None], given
    ]
    scores = ranking.combine(a, b, c, questions.method is Method.MULTIPLY)
    scores[given == NO_WORD] = -np.inf
    ahead = (scores > tally.answer_scores[:, None]).sum(axis=1)
    honest = np.where(ranks == 0, 0, ranks + ahead)

    is_accepted = (given[:, :, None] == questions.accepted[:, None, :]).any(axis=2)
    own_score = np.where(is_accepted, scores, -np.inf).max(axis=1, keepdims=True)
    own_rank = 1 + (np.hstack([scores, tally.best_scores]) > own_score).sum(axis=1)
    is_better = (own_score[:, 0] > tally.answer_scores) & (own_rank <= TOP)
    return np.where(is_better, own_rank, honest).astype(np.int32)


def _results(questions: Questions, tally: Tally, vocabulary: Vocabulary) -> pa.Table:
    """A row for every question. One that is not answered has no rank and no candidates."""
    is_answered = questions.is_answered
    ranks = np.zeros(len(is_answered), np.int32)
    ranks[is_answered] = _ranks(tally)
    honest = np.zeros(len(is_answered), np.int32)
    honest[is_answered] = _honest_ranks(questions, tally, vocabulary, ranks[is_answered])

    is_filled = tally.best != NO_WORD  # A tiny vocabulary gives fewer than ten candidates.
    list_lengths = np.zeros(len(is_answered), np.int32)
    list_lengths[is_answered] = is_filled.sum(axis=1)
    offsets = np.append(0, list_lengths.cumsum())
    candidates = vocabulary.words.take(tally.best[is_filled])
    similarities = (tally.best_scores * questions.queries.scale)[is_filled]
    return (
        questions.ids.append_column("is_answered", pa.array(is_answered))
        .append_column("rank", pa.array(ranks, mask=ranks == 0))
        .append_column("honest_rank", pa.array(honest, mask=honest == 0))
        .append_column("candidates", pa.ListArray.from_arrays(offsets, candidates))
        .append_column("similarities", pa.ListArray.from_arrays(offsets, similarities))
    )
