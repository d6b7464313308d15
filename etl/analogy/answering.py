"""Answers several pair sets and methods in one pass over a model's vectors."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from threadpoolctl import threadpool_limits

from kotokura.etl.analogy import methods, ranking
from kotokura.etl.analogy.ranking import TOP, Floats, Ints
from kotokura.etl.analogy.settings import Method
from kotokura.etl.running.progress import Progress
from kotokura.etl.vectors import storing
from kotokura.warehouse import Warehouse

# lrcos also takes this many random words as examples of what an answer is not.
_NOISE_WORDS, _NOISE_SEED = 100, 1


def answer_all(
    warehouse: Warehouse, model: str, asked: Sequence[tuple[str, Method]], progress: Progress
) -> list[pa.Table]:
    """For each pair set and method, its rows of `analogy_ranks`."""
    with threadpool_limits(1), ThreadPoolExecutor(warehouse.threads) as pool:
        vocabulary = _Vocabulary(warehouse, model, asked)
        runs = [_Run(warehouse, vocabulary, pair_set, method) for pair_set, method in asked]
        shares = [(run, share) for run in runs for share in run.shares(warehouse.threads)]
        for first, stored in storing.blocks(warehouse, model, rows=8192):
            block = storing.unit(stored)
            counting = [pool.submit(run.count, share, first, block) for run, share in shares]
            for each in counting:
                each.result()
            progress(f"Asking {model}", first + len(block), len(vocabulary.words))
    return [run.results(vocabulary.words) for run in runs]


class _Vocabulary:
    """The model's words, and the vectors of those in the questions: `rows` says which is which."""

    def __init__(self, warehouse: Warehouse, model: str, asked: Sequence[tuple[str, Method]]):
        self.words = storing.words_of(warehouse, model)
        wanted = warehouse.arrow(
            "SELECT unnest([word, accepted.answer]) AS word FROM word_pairs"
            " JOIN accepted_answers AS accepted USING (pair_id) WHERE list_contains(?, pair_set)",
            [[pair_set for pair_set, _ in asked]],
        )
        noise = np.random.default_rng(_NOISE_SEED).permutation(len(self.words))[:_NOISE_WORDS]
        is_wanted = pc.is_in(self.words, wanted["word"].combine_chunks()).to_numpy(False)
        self.positions = np.union1d(np.flatnonzero(is_wanted), noise).astype(np.int32)
        self.vectors = storing.vectors_at(warehouse, model, self.positions.tolist())
        self.noise = np.searchsorted(self.positions, noise)
        self.rows = {
            word: row for row, word in enumerate(self.words.take(self.positions).to_pylist())
        }


class _Run:
    """One pair set under one method."""

    def __init__(self, warehouse: Warehouse, known: _Vocabulary, pair_set: str, method: Method):
        self._multiply = method is Method.MULTIPLY
        pairs = warehouse.rows(
            "SELECT pair_id, word, pairs.answer, list(accepted.answer) FROM word_pairs AS pairs"
            " JOIN accepted_answers AS accepted USING (pair_id) WHERE pair_set = ?"
            " GROUP BY ALL ORDER BY pair_id",
            [pair_set],
        )
        self._questions = warehouse.arrow(
            "SELECT question_id, example_pair_id, asked_pair_id FROM analogy_questions"
            " WHERE asked_pair_id BETWEEN ? AND ? AND (example_pair_id IS NOT NULL) = ?"
            " ORDER BY question_id",
            [pairs[0][0], pairs[-1][0], method.has_example],
        )
        # Rows of `known.vectors`, with -1 for an unknown word.
        both = np.array([[known.rows.get(word, -1) for word in pair[1:3]] for pair in pairs])
        accepted = np.full((len(pairs), max(len(pair[3]) for pair in pairs)), -1)
        for row, pair in zip(accepted, pairs, strict=True):
            row[: len(pair[3])] = sorted(known.rows.get(word, -1) for word in pair[3])
        asked = self._questions["asked_pair_id"].to_numpy() - pairs[0][0]
        is_whole = both.min(axis=1) >= 0
        self._answered = (both[asked, 0] >= 0) & (accepted[asked] >= 0).any(axis=1)
        if method.has_example:
            example = self._questions["example_pair_id"].to_numpy() - pairs[0][0]
            self._answered &= is_whole[example]
            asked = asked[self._answered]
            abc = np.column_stack([both[example[self._answered]], both[asked, 0]])
            self._queries = methods.with_example(method, known.vectors, abc)
        else:
            if method is not Method.NEIGHBOUR:
                self._answered &= is_whole.sum() - is_whole[asked] > 0
            asked = asked[self._answered]
            abc = np.column_stack([np.full((len(asked), 2), -1), both[asked, 0]])
            others = [both[is_whole & (np.arange(len(both)) != pair)] for pair in asked]
            noise = known.vectors[np.setdiff1d(known.noise, [*both.flat, *accepted.flat])]
            self._queries = methods.per_pair(method, known.vectors, abc[:, 2], others, noise)
        self._tally = self._start(known, abc, accepted, asked)

    def _start(self, known: _Vocabulary, abc: Ints, accepted: Ints, asked: Ints) -> ranking.Tally:
        """Find each question's best accepted answer, so that the pass can count what beats it."""
        product, rows = self._queries.product(known.vectors), self._queries.rows
        answers, scores = np.full(len(abc), -1), np.full(len(abc), -np.inf, np.float32)
        for column in accepted.T:
            word = column[asked]
            a, b, c = product[rows.T, word]
            score = ranking.combine(a, b, c, self._multiply)
            is_better = (score > scores) & (word >= 0) & (word[:, None] != abc).all(axis=1)
            answers[is_better], scores[is_better] = word[is_better], score[is_better]
        positions = np.append(known.positions, np.int32(-1))
        barred = np.sort(positions[abc], axis=1)
        barred[:, 1:][barred[:, 1:] == barred[:, :-1]] = -1  # A word that stands twice.
        return ranking.Tally(
            rows,
            barred,
            positions[answers],
            scores,
            np.zeros(len(abc), np.int32),
            np.full((len(abc), TOP), -1, np.int32),
            np.full((len(abc), TOP), -np.inf, np.float32),
        )

    def shares(self, threads: int) -> list[ranking.Tally]:
        """Views of the tally for threads to fill. Each repeats the product, so few are made."""
        questions = len(self._tally.rows)
        count = min(threads, -(-questions // 4000))
        parts: list[list[Any]] = [np.array_split(column, count or 1) for column in self._tally]
        return [ranking.Tally(*columns) for columns in zip(*parts, strict=True)][:count]

    def count(self, share: ranking.Tally, first: int, block: Floats) -> None:
        for start in range(0, len(block), 1024):  # So that the product stays in the cache.
            product = self._queries.product(block[start : start + 1024])
            ranking.count_block(share, product, first + start, self._multiply)

    def results(self, words: pa.Array) -> pa.Table:
        tally, answered = self._tally, self._answered
        # The answer was scored in another product, so its last digit may differ from the list's.
        listed = tally.best == tally.answers[:, None]
        ranks = np.zeros(len(answered), np.int32)
        ranks[answered] = (tally.answers >= 0) * np.where(
            listed.any(axis=1), listed.argmax(axis=1) + 1, np.maximum(tally.ahead, TOP) + 1
        )
        found, lengths = tally.best >= 0, np.zeros(len(answered) + 1, np.int32)
        lengths[1:][answered] = found.sum(axis=1)
        similarities = (tally.best_scores.T * self._queries.scale).T
        columns = {
            "is_answered": pa.array(answered),
            "rank": pa.array(ranks, mask=ranks == 0),
            "candidates": pa.ListArray.from_arrays(lengths.cumsum(), words.take(tally.best[found])),
            "similarities": pa.ListArray.from_arrays(lengths.cumsum(), similarities[found]),
        }
        return pa.table(
            {
                **dict(zip(self._questions.column_names, self._questions.columns, strict=True)),
                **columns,
            }
        )
