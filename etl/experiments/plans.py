"""Turns a design's samples into trainings, and says where each sample's vector will be."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from kotokura.etl.experiments.designs import Design, Pair, Sample, Training
from kotokura.etl.experiments.occurrences import Occurrences
from kotokura.etl.vectors.relabelling import Copy


@dataclass(frozen=True)
class Plan:
    """One training. `copy_numbers` has each sample's place in `copies`.

    That is None for a word's first sample, which is what remains under the word's own name.
    """

    seed: int
    samples: Training
    copies: list[Copy]
    copy_numbers: list[int | None]

    def arms(self) -> dict[tuple[str, int], list[tuple[Sample, int | None]]]:
        """For each arm and draw, its samples with their copy numbers."""
        arms: dict[tuple[str, int], list[tuple[Sample, int | None]]] = {}
        for sample, number in zip(self.samples, self.copy_numbers, strict=True):
            arms.setdefault((sample.arm, sample.draw), []).append((sample, number))
        return arms


def plans(
    design: Design,
    cut: Mapping[Pair, tuple[str, ...]],
    found: Mapping[str, Occurrences],
    seeds: range,
) -> Iterator[Plan]:
    """All pairs are treated together, in each of the design's trainings."""
    # Pairs that share their words are cut up once.
    distinct = {words: pair for pair, words in cut.items()}.values()
    for seed in seeds:
        random = np.random.default_rng(seed)
        by_pair = [design.cut(pair, found, random) for pair in distinct]
        for of_each_pair in zip(*by_pair, strict=True):
            yield _plan(seed, [sample for each in of_each_pair for sample in each], found)


def _plan(seed: int, samples: Training, found: Mapping[str, Occurrences]) -> Plan:
    copies: list[Copy] = []
    numbers: list[int | None] = []
    for word, group in groupby(samples, lambda sample: sample.word):
        first, *others = group
        places = found[word].places
        is_unused = np.ones(len(places), bool)
        is_unused[first.chosen] = False
        numbers.append(None)
        for sample in others:
            is_unused[sample.chosen] = False
            numbers.append(len(copies))
            copies.append(Copy(word, places[sample.chosen]))
        if is_unused.any():  # They stay in the text, under an id that is never asked.
            copies.append(Copy(word, places[is_unused]))
    return Plan(seed, samples, copies, numbers)
