"""Asks each arm of a finished training the questions, and stores the ranks. No vector is kept."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from kotokura.etl.analogy.answering import answer_all
from kotokura.etl.analogy.settings import CONTROLS, Method
from kotokura.etl.experiments.designs import Pair, Sample
from kotokura.etl.experiments.occurrences import Indexes
from kotokura.etl.experiments.plans import Plan
from kotokura.etl.vectors.fitting import Run
from kotokura.etl.vectors.sources import ChosenRows
from kotokura.etl.vectors.storing import Floats, unit
from kotokura.warehouse import Warehouse

_METHODS = (Method.ADD, *CONTROLS)


@dataclass
class Asker:
    """`run` is the training on the corpus as it is. `cut` has each treated pair's cut words."""

    warehouse: Warehouse
    step_id: int
    pair_set: str
    cut: Mapping[Pair, tuple[str, ...]]
    run: Run

    @cached_property
    def _position_of(self) -> dict[str, int]:
        return {word: at for at, word in enumerate([*self.run.text.counts, *self.run.unseen])}

    @cached_property
    def _words(self) -> pa.Array:
        return pa.array(list(self._position_of), pa.string())

    def ask(self, plan: Plan, matrix: Floats) -> None:
        """In an arm, a word's sample takes its place, and its other samples are no candidates."""
        trained = len(self.run.text.counts)
        # The matrix has the trained words, then the copies, and then the unseen words.
        named_rows = np.delete(np.arange(len(matrix)), trained + np.arange(len(plan.copies)))
        for (arm, draw), samples in plan.arms().items():
            rows = named_rows.copy()
            for sample, copy_number in samples:
                if copy_number is not None:
                    rows[self._position_of[sample.word]] = trained + copy_number
            labels = {"seed": plan.seed, "arm": arm, "draw": draw}
            self._ask_arm(labels, [sample for sample, _ in samples], matrix, rows)

    def _ask_arm(
        self, labels: Mapping[str, object], samples: list[Sample], matrix: Floats, rows: Indexes
    ) -> None:
        sizes = {sample.word: len(sample.chosen) for sample in samples}
        pairs = [pair for pair, words in self.cut.items() if sizes.keys() >= set(words)]
        described = []
        for pair in pairs:
            positions = [self._position_of[pair.word], self._position_of[pair.answer]]
            word, answer = unit(matrix[rows[positions]])
            counts = self.run.text.counts
            described.append(
                {
                    "pair_id": pair.pair_id,
                    "word_occurrences": sizes.get(pair.word, counts[pair.word]),
                    "answer_occurrences": sizes.get(pair.answer, counts[pair.answer]),
                    "occurrences": min(sizes[each] for each in self.cut[pair]),
                    "cosine": float(word @ answer),
                }
            )
        self._insert("experiment_pairs", pa.Table.from_pylist(described), labels)

        answers = answer_all(
            self.warehouse,
            ChosenRows(self._words, matrix, rows),
            [(self.pair_set, method) for method in _METHODS],
            only_pairs=[pair.pair_id for pair in pairs],
        )
        ranks = [
            _labelled(each.select(["example_pair_id", "asked_pair_id", "rank"]), {"method": method})
            for method, each in zip(map(str, _METHODS), answers, strict=True)
        ]
        self._insert("experiment_ranks", pa.concat_tables(ranks), labels)

    def _insert(self, table: str, rows: pa.Table, labels: Mapping[str, object]) -> None:
        self.warehouse.insert(table, self.step_id, _labelled(rows, labels))


def _labelled(rows: pa.Table, labels: Mapping[str, object]) -> pa.Table:
    for column, value in labels.items():
        rows = rows.append_column(column, pa.repeat(value, len(rows)))
    return rows
