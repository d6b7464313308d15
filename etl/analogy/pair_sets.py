"""Stores a pair set with its accepted answers and its questions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from kotokura.etl.reading import limits
from kotokura.warehouse import KotokuraError, Warehouse


@dataclass(frozen=True)
class PairSet:
    """Each pair is a word and its accepted answers.

    A question is two indexes into `pairs`: the example, then the pair that is asked. If
    `questions` is None, every pair is the example for every other pair. For a set found in
    the corpus, `analyses` has each word's `own_share` and `answer_rival`, as in `word_pairs`.
    """

    name: str
    pairs: Sequence[tuple[str, Sequence[str]]]
    questions: Sequence[tuple[int, int]] | None = None
    origin: str = "file"
    description: str | None = None
    analyses: Mapping[str, tuple[float | None, str | None]] = field(default_factory=dict)


class FileTally:
    """Counts what a file of pairs holds as it is read, and refuses it at a limit."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._sets = self._pairs = self._characters = self._questions = 0

    def add_set(self, name: str) -> None:
        self._sets += 1
        self._check(self._sets, limits.PAIR_SETS, "pair sets")
        self._check(len(name), limits.LABEL, "characters in the name of a set")

    def add_pairs(self, count: int, characters: int) -> None:
        self._pairs += count
        self._characters += characters
        self._check(self._pairs, limits.PAIRS, "pairs")
        self._check(self._characters, limits.CHARACTERS, "characters in its pairs")

    def add_question(self) -> None:
        self._questions += 1
        self._check(self._questions, limits.QUESTIONS, "questions")

    def _check(self, size: int, limit: int, unit: str) -> None:
        if size > limit:
            raise KotokuraError(f"{self._name} is over the limit of {limit:,} {unit}. Split it.")


def check_questions(name: str, pairs: int, questions: int) -> None:
    if questions > limits.QUESTIONS:
        raise KotokuraError(
            f"The {pairs:,} pairs of {name} make {questions:,} questions, over the limit of"
            f" {limits.QUESTIONS:,}. Split the set."
        )


def store_pair_set(warehouse: Warehouse, step_id: int, pair_set: PairSet) -> None:
    size = len(pair_set.pairs)
    count = size * (size - 1) if pair_set.questions is None else len(pair_set.questions)
    check_questions(pair_set.name, size, count)
    described = {
        "pair_set": pair_set.name,
        "origin": pair_set.origin,
        "description": pair_set.description,
    }
    warehouse.insert("pair_sets", step_id, pa.Table.from_pylist([described]))
    if not size:
        return
    first_pair_id = warehouse.value("SELECT coalesce(max(pair_id), 0) + 1 FROM word_pairs")
    _store_pairs(warehouse, step_id, pair_set, first_pair_id)
    _store_questions(warehouse, step_id, pair_set, first_pair_id)


def _store_pairs(warehouse: Warehouse, step_id: int, pair_set: PairSet, first_pair_id: int) -> None:
    pairs, accepted = [], []
    for pair_id, (word, answers) in enumerate(pair_set.pairs, first_pair_id):
        share, rival = pair_set.analyses.get(word, (None, None))
        pair = {"pair_id": pair_id, "pair_set": pair_set.name, "word": word, "answer": answers[0]}
        pairs.append(pair | {"own_share": share, "answer_rival": rival})
        accepted += [{"pair_id": pair_id, "answer": answer} for answer in answers]
    warehouse.insert("word_pairs", step_id, pa.Table.from_pylist(pairs))
    warehouse.insert("accepted_answers", step_id, pa.Table.from_pylist(accepted))


def _store_questions(
    warehouse: Warehouse, step_id: int, pair_set: PairSet, first_pair_id: int
) -> None:
    """After the questions with an example comes one per pair, for the methods that need none."""
    if pair_set.questions is None:
        example, asked = np.nonzero(~np.eye(len(pair_set.pairs), dtype=bool))
    else:
        example, asked = np.array(pair_set.questions).T
    asked_alone = np.unique(asked)
    example_ids = pa.array(first_pair_id + example)
    no_examples = pa.nulls(len(asked_alone), example_ids.type)
    first_id = warehouse.value("SELECT coalesce(max(question_id), 0) + 1 FROM analogy_questions")
    questions = {
        "question_id": first_id + np.arange(len(asked) + len(asked_alone)),
        "example_pair_id": pa.concat_arrays([example_ids, no_examples]),
        "asked_pair_id": first_pair_id + np.append(asked, asked_alone),
    }
    warehouse.insert("analogy_questions", step_id, pa.table(questions))
