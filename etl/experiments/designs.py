"""The experiments. Each says which words of a pair it cuts up, and into which arms."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from kotokura.etl.experiments.likeness import likeness
from kotokura.etl.experiments.occurrences import Indexes, Occurrences
from kotokura.etl.experiments.phrases import Phrases
from kotokura.etl.experiments.settings import (
    FEWEST_TO_HALVE,
    FEWEST_TO_SAMPLE,
    REST_PER_SAMPLE,
    SAMPLE_SIZES,
)


class Pair(NamedTuple):
    pair_id: int
    word: str
    answer: str


class Sample(NamedTuple):
    """Some of a word's occurrences, by their numbers. They get a vector of their own."""

    word: str
    arm: str
    chosen: Indexes
    draw: int = 1


# The samples of one training. Those of one word do not overlap, and the first keeps the word's
# name: it stands for the word in an arm that has no sample of it.
Training = list[Sample]


class Design:
    """`needs` ends the sentence "The experiment needs a pair ...".

    Unless it `shares_words`, a word belongs to one pair, and a later pair with it is left out.
    """

    name: str
    needs: str
    trainings: int
    hypothesis: str | None = None
    arms_by_context: tuple[str, ...] = ()
    shares_words = False
    words_before = 2

    def words_to_cut(self, pair: Pair, counts: Mapping[str, int]) -> tuple[str, ...]:
        """None of them, if the pair does not suit. Both of its words are among the `counts`."""
        raise NotImplementedError

    def cut(
        self, pair: Pair, found: Mapping[str, Occurrences], random: Generator
    ) -> list[Training]:
        raise NotImplementedError


class Contexts(Design):
    """Both words are halved by their likeness to each other, and in a second training at random."""

    name = "contexts"
    needs = f"whose two words each occur {FEWEST_TO_HALVE} times or more"
    trainings = 2
    arms_by_context = ("alike", "unlike")

    def words_to_cut(self, pair: Pair, counts: Mapping[str, int]) -> tuple[str, ...]:
        is_frequent = min(counts[pair.word], counts[pair.answer]) >= FEWEST_TO_HALVE
        return (pair.word, pair.answer) if is_frequent else ()

    def cut(
        self, pair: Pair, found: Mapping[str, Occurrences], random: Generator
    ) -> list[Training]:
        by_likeness, at_random = [], []
        for word, partner in ((pair.word, pair.answer), (pair.answer, pair.word)):
            count = len(found[word])
            tie_breakers = random.permutation(count)
            alike, unlike = _halves(
                np.lexsort((tie_breakers, -likeness(found[word], found[partner])))
            )
            by_likeness += [Sample(word, "alike", alike), Sample(word, "unlike", unlike)]
            first, second = _halves(random.permutation(count))
            at_random += [Sample(word, "random", first), Sample(word, "random", second, draw=2)]
        return [by_likeness, at_random]


def _halves(ordered: Indexes) -> tuple[Indexes, Indexes]:
    """Of an odd number, the middle one is in neither."""
    half = len(ordered) // 2
    return ordered[:half], ordered[-half:]


class Frequency(Design):
    """The answer gives separate random samples of each size, as far as its count allows."""

    name = "frequency"
    needs = f"whose answer occurs {FEWEST_TO_SAMPLE} times or more"
    trainings = 1

    def words_to_cut(self, pair: Pair, counts: Mapping[str, int]) -> tuple[str, ...]:
        return (pair.answer,) if _sizes(counts[pair.answer]) else ()

    def cut(
        self, pair: Pair, found: Mapping[str, Occurrences], random: Generator
    ) -> list[Training]:
        count = len(found[pair.answer])
        sizes = _sizes(count)
        *samples, rest = np.split(random.permutation(count), np.cumsum(sizes))
        sized = [Sample(pair.answer, str(len(chosen)), chosen) for chosen in samples]
        return [[Sample(pair.answer, "rest", rest), *sized]]


def _sizes(count: int) -> list[int]:
    sizes: list[int] = []
    for size in SAMPLE_SIZES:
        if count - sum(sizes) - size >= REST_PER_SAMPLE * size:
            sizes.append(size)
    return sizes


class Split(Design):
    """A word loses its uses after some contexts, and in a second training as many at random."""

    name = "split"
    trainings = 2
    arms_by_context = ("rest", "apart")
    shares_words = True

    def __init__(self, phrases: Phrases) -> None:
        self._phrases = phrases
        self._word = phrases.word
        self.needs = f"that has {phrases.word}, and whose two words the model was trained on"
        self.hypothesis = f"{phrases.word} after {', '.join(phrases.contexts)}"
        self.words_before = phrases.most_words

    def words_to_cut(self, pair: Pair, counts: Mapping[str, int]) -> tuple[str, ...]:
        return (self._word,) if self._word in (pair.word, pair.answer) else ()

    def cut(
        self, pair: Pair, found: Mapping[str, Occurrences], random: Generator
    ) -> list[Training]:
        word = self._word
        is_apart = self._phrases.precede(found[word])
        rest, apart = np.flatnonzero(~is_apart), np.flatnonzero(is_apart)
        as_many = random.permutation(len(is_apart))[: len(rest)]
        return [
            [Sample(word, "rest", rest), Sample(word, "apart", apart)],
            [Sample(word, "random", as_many)],
        ]
