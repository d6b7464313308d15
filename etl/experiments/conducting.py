"""The work of one experiment: relabel occurrences, train, and ask."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, tee
from pathlib import Path

import numpy as np
import pyarrow as pa

from kotokura.etl.experiments import choosing
from kotokura.etl.experiments.asking import Asker
from kotokura.etl.experiments.designs import Design
from kotokura.etl.experiments.occurrences import START, Occurrences, bigram_keys, read_occurrences
from kotokura.etl.experiments.plans import Plan, plans
from kotokura.etl.running.progress import Progress
from kotokura.etl.vectors import trainings
from kotokura.warehouse import KotokuraError, Warehouse
from kotokura.warehouse.errors import counted

# How many of a sample's bigrams are stored.
_COMMONEST_BIGRAMS = 20


@dataclass(frozen=True)
class Experiment:
    warehouse: Warehouse
    step_id: int
    design: Design
    model: choosing.TrainedModel
    pair_set: str
    seeds: range

    def conduct(self, folder: Path, scheduler: str | None, progress: Progress) -> Iterator[str]:
        """Stores all rows of the step, and yields notes for the user."""
        warehouse, design = self.warehouse, self.design
        run = trainings.prepare(warehouse, self.model.settings, folder)
        selection = choosing.select_pairs(warehouse, design, self.pair_set, run.text.counts)
        words = set(chain.from_iterable(selection.cut.values()))
        found = read_occurrences(warehouse, run.text, words, design.words_before)
        self._store_description()

        # Plans are made as they are needed, since each holds the places of all its samples.
        to_train, to_ask = tee(plans(design, selection.cut, found, self.seeds))
        runs = (
            replace(trainings.with_seed(run, plan.seed), copies=plan.copies) for plan in to_train
        )
        total = len(self.seeds) * design.trainings
        results = trainings.fit_all(runs, total, scheduler, progress)
        asker = Asker(warehouse, self.step_id, self.pair_set, selection.cut, run)
        for fitted, plan in zip(results, to_ask, strict=True):
            if not fitted.has_learned:
                raise KotokuraError(
                    f"Training with the settings of {self.model.name} learns nothing, so there is"
                    " nothing to compare. Train a model on more text, or with other settings."
                )
            asker.ask(plan, fitted.models[self.model.part])
            if plan.seed == self.seeds[0]:
                self._store_contexts(plan, found)
        size, *notes = selection.notes
        yield f"{size} {counted(total, 'training')}, for {counted(len(self.seeds), 'seed')}."
        yield from notes

    def _store_description(self) -> None:
        described = {
            "experiment": self.design.name,
            "hypothesis": self.design.hypothesis,
            "model": self.model.name,
            "pair_set": self.pair_set,
            "seeds": len(self.seeds),
        }
        self.warehouse.insert("experiments", self.step_id, pa.Table.from_pylist([described]))

    def _store_contexts(self, plan: Plan, found: Mapping[str, Occurrences]) -> None:
        samples = [each for each in plan.samples if each.arm in self.design.arms_by_context]
        if not samples:
            return
        spelled = dict(self.warehouse.rows("SELECT word_id, word FROM words")) | {START: None}
        rows = []
        for word, arm, chosen, _ in samples:
            before = found[word].before[chosen]
            _, firsts, counts = np.unique(
                bigram_keys(before), return_index=True, return_counts=True
            )
            for at in np.argsort(-counts, kind="stable")[:_COMMONEST_BIGRAMS]:
                first, second = (spelled[word_id] for word_id in before[firsts[at], -2:])
                bigram = {"first_word": first, "second_word": second}
                rows.append({"arm": arm, "word": word, **bigram, "occurrences": counts[at]})
        self.warehouse.insert("experiment_contexts", self.step_id, pa.Table.from_pylist(rows))
