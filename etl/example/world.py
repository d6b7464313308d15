"""Invented words with hidden relations, and the word list, lexicons and text that reflect them."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import polars as pl

_SYLLABLES = "ザズゼゾギゲヌネヘモヨロワムユ"
_TOPICS, _CONCEPTS_PER_TOPIC, _WORDS_PER_SIDE = 24, 8, 4


@dataclass(frozen=True)
class Meaning:
    """Synonyms share a concept and a side of it; antonyms take its other side."""

    topic: int
    concept: int
    side: int


class World:
    def __init__(self, seed: int = 1) -> None:
        self._chance = random.Random(seed)
        meanings = [
            Meaning(concept // _CONCEPTS_PER_TOPIC, concept, side)
            for concept, side in product(range(_TOPICS * _CONCEPTS_PER_TOPIC), (0, 1))
        ]
        spellings = ["".join(each) for each in product(_SYLLABLES, repeat=4)]
        self._chance.shuffle(spellings)
        self.meanings = dict(zip(spellings, meanings * _WORDS_PER_SIDE, strict=False))
        self.by_topic: dict[int, list[str]] = {}
        for word, meaning in self.meanings.items():
            self.by_topic.setdefault(meaning.topic, []).append(word)

    def neighbours(self, word: str) -> list[str]:
        return [other for other in self.by_topic[self.meanings[word].topic] if other != word]

    def fit(self, relation: str, stimulus: str, target: str) -> float:
        """How well the pair has the relation, from 0 to 1."""
        own, other = self.meanings[stimulus], self.meanings[target]
        if own.topic != other.topic:
            return 0.09 if relation == "associativity" else 0.025
        if relation == "associativity":
            return 0.85 if own.concept == other.concept else 0.68
        if own.concept != other.concept:
            return 0.2
        return 0.8 if (own.side == other.side) == (relation == "synonymy") else 0.08

    def familiarity(self) -> pl.DataFrame:
        ratings = [round(self._chance.uniform(2, 7), 2) for _ in self.meanings]
        return pl.DataFrame({"word": list(self.meanings), "familiarity": ratings})

    def thesaurus(self) -> pl.DataFrame:
        """Coarse, as the paper's is: a category holds three topics."""
        categories = [f"c{meaning.topic // 3}" for meaning in self.meanings.values()]
        return pl.DataFrame({"word": list(self.meanings), "category": categories})

    def dictionary(self) -> pl.DataFrame:
        """A definition names a word's topic, and often its concept and side, amid noise."""
        chance = self._chance

        def define(meaning: Meaning) -> str:
            clues = [
                (f"t{meaning.topic}", 0.8),
                (f"c{meaning.concept}", 0.6),
                (f"s{meaning.concept}-{meaning.side}", 0.6),
            ]
            terms = [clue for clue, share in clues if chance.random() < share]
            terms += [f"n{chance.randrange(400)}" for _ in range(4)]
            return " ".join(
                term.translate(str.maketrans("0123456789-", "aeiouklmrvz")) for term in terms
            )

        return pl.DataFrame(
            {"word": list(self.meanings), "definition": map(define, self.meanings.values())}
        )

    def sentences(self) -> Iterator[str]:
        """Each word occurs beside its topic, and more often beside its concept."""
        for word, meaning in self.meanings.items():
            near = self.neighbours(word)
            weights = [10 if self.meanings[each].concept == meaning.concept else 1 for each in near]
            for _ in range(12):
                first, second = self._chance.choices(near, weights, k=2)
                yield f"{word}は{first}や{second}の同類だ。"
