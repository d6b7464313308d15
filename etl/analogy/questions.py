"""Looks up the words of analogy questions in a model, and says which questions it can answer.

A question reads "A is to B as C is to what?". Here a word is a row of `Vocabulary.vectors`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kotokura.etl.analogy import methods
from kotokura.etl.analogy.ranking import NO_WORD, Floats, Ints
from kotokura.etl.analogy.settings import Method
from kotokura.etl.vectors.sources import Vectors
from kotokura.warehouse import Warehouse

# lrcos also takes this many random words as examples of what an answer is not.
_NOISE_WORDS = 100
_NOISE_SEED = 1


@dataclass(frozen=True)
class Vocabulary:
    """All the words of a model, and the unit vectors of the few that the questions need."""

    words: pa.Array
    vectors: Floats
    positions: Ints  # For each row of `vectors`, its place in `words`. They are in rising order.
    row_of: dict[str, int]
    noise: NDArray[np.intp]  # The rows of the random words for lrcos.

    def rows(self, words: Sequence[str]) -> list[int]:
        return [self.row_of.get(word, NO_WORD) for word in words]

    def positions_of(self, rows: Ints) -> Ints:
        return np.where(rows == NO_WORD, np.int32(NO_WORD), self.positions[rows])


@dataclass(frozen=True)
class Questions:
    """The questions of one pair set under one method.

    `ids` and `is_answered` have a row for every question. The other fields have a row only for
    each question that is answered.
    """

    method: Method
    ids: pa.Table
    is_answered: NDArray[np.bool_]
    abc: Ints  # A and B are `NO_WORD` if the method uses no example pair.
    accepted: Ints
    queries: methods.Queries


@dataclass(frozen=True)
class _Pairs:
    """The pairs of one set, a row each. Their ids run from `first_id` without a gap."""

    first_id: int
    word_and_answer: Ints
    accepted: Ints

    @property
    def is_complete(self) -> NDArray[np.bool_]:
        """A pair can serve as an example only if the model knows both of its words."""
        return np.asarray((self.word_and_answer != NO_WORD).all(axis=1))

    @property
    def can_be_asked(self) -> NDArray[np.bool_]:
        """The model knows the pair's word and at least one of its accepted answers."""
        knows_word = self.word_and_answer[:, 0] != NO_WORD
        return np.asarray(knows_word & (self.accepted != NO_WORD).any(axis=1))

    def examples_for(self, asked: Ints) -> list[Ints]:
        """For each asked pair, all the other complete pairs."""
        complete = np.flatnonzero(self.is_complete)
        return [self.word_and_answer[complete[complete != pair]] for pair in asked]


def read_vocabulary(warehouse: Warehouse, vectors: Vectors, pair_sets: Sequence[str]) -> Vocabulary:
    words = vectors.words()
    wanted = warehouse.arrow(
        "SELECT unnest([word, accepted.answer]) AS word FROM word_pairs"
        " JOIN accepted_answers AS accepted USING (pair_id) WHERE list_contains(?, pair_set)",
        [list(pair_sets)],
    )
    is_wanted = pc.is_in(words, wanted["word"].combine_chunks()).to_numpy(zero_copy_only=False)
    noise = np.random.default_rng(_NOISE_SEED).permutation(len(words))[:_NOISE_WORDS]
    positions = np.union1d(np.flatnonzero(is_wanted), noise).astype(np.int32)
    return Vocabulary(
        words=words,
        vectors=vectors.unit_rows(positions.tolist()),
        positions=positions,
        row_of={word: row for row, word in enumerate(words.take(positions).to_pylist())},
        noise=np.searchsorted(positions, noise),
    )


def read_questions(
    warehouse: Warehouse,
    vocabulary: Vocabulary,
    pair_set: str,
    method: Method,
    only_pairs: Sequence[int] | None = None,
) -> Questions:
    """With `only_pairs`, just the pairs of those ids are asked. All pairs serve as examples."""
    pairs = _read_pairs(warehouse, vocabulary, pair_set)
    ids = warehouse.arrow(
        "SELECT question_id, example_pair_id, asked_pair_id FROM analogy_questions"
        " WHERE asked_pair_id BETWEEN ? AND ? AND (example_pair_id IS NOT NULL) = ?"
        " ORDER BY question_id",
        [pairs.first_id, pairs.first_id + len(pairs.accepted) - 1, method.has_example],
    )
    if only_pairs is not None:
        ids = ids.filter(pc.is_in(ids["asked_pair_id"], pa.array(only_pairs, pa.int32())))
    if method.has_example:
        return _with_example(vocabulary, pairs, ids, method)
    return _without_example(vocabulary, pairs, ids, method)


def _read_pairs(warehouse: Warehouse, vocabulary: Vocabulary, pair_set: str) -> _Pairs:
    stored = warehouse.rows(
        "SELECT pair_id, [word, pairs.answer], list(accepted.answer) FROM word_pairs AS pairs"
        " JOIN accepted_answers AS accepted USING (pair_id) WHERE pair_set = ?"
        " GROUP BY ALL ORDER BY pair_id",
        [pair_set],
    )
    pair_ids, pairs, answer_lists = zip(*stored, strict=True)
    accepted = np.full((len(pairs), max(map(len, answer_lists))), NO_WORD)
    for pair, answers in enumerate(answer_lists):
        # Sorted, so that the earlier word wins if two accepted answers have the same score.
        accepted[pair, : len(answers)] = sorted(vocabulary.rows(answers))
    return _Pairs(pair_ids[0], np.array([vocabulary.rows(pair) for pair in pairs]), accepted)


def _with_example(
    vocabulary: Vocabulary, pairs: _Pairs, ids: pa.Table, method: Method
) -> Questions:
    asked = ids["asked_pair_id"].to_numpy() - pairs.first_id
    example = ids["example_pair_id"].to_numpy() - pairs.first_id
    is_answered = pairs.can_be_asked[asked] & pairs.is_complete[example]
    asked, example = asked[is_answered], example[is_answered]
    abc = np.column_stack([pairs.word_and_answer[example], pairs.word_and_answer[asked, 0]])
    if method is Method.MULTIPLY:
        queries = methods.multiply(vocabulary.vectors, abc)
    elif method is Method.PLACEBO:
        queries = methods.placebo(vocabulary.vectors, abc)
    else:
        queries = methods.add(vocabulary.vectors, abc)
    return Questions(method, ids, is_answered, abc, pairs.accepted[asked], queries)


def _without_example(
    vocabulary: Vocabulary, pairs: _Pairs, ids: pa.Table, method: Method
) -> Questions:
    asked = ids["asked_pair_id"].to_numpy() - pairs.first_id
    is_answered = pairs.can_be_asked[asked]
    if method is not Method.NEIGHBOUR:
        # These methods learn from the other pairs, so they need at least one.
        other_complete_pairs = pairs.is_complete.sum() - pairs.is_complete[asked]
        is_answered &= other_complete_pairs > 0
    asked = asked[is_answered]
    words = pairs.word_and_answer[asked, 0]
    abc = np.column_stack([np.full((len(asked), 2), NO_WORD), words])
    vectors = vocabulary.vectors
    if method is Method.AVERAGE:
        queries = methods.average(vectors, words, pairs.examples_for(asked))
    elif method is Method.LRCOS:
        noise = np.setdiff1d(vocabulary.noise, np.union1d(pairs.word_and_answer, pairs.accepted))
        queries = methods.lrcos(vectors, words, pairs.examples_for(asked), vectors[noise])
    else:
        queries = methods.neighbour(vectors, words)
    return Questions(method, ids, is_answered, abc, pairs.accepted[asked], queries)
