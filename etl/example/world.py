"""Invented words with hidden relations, and the word list, lexicons and text that reflect them."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import polars as pl

_SYLLABLES = "ザズゼゾギゲヌネヘモヨロワムユ"
_SYLLABLES_PER_WORD = 4
_TOPICS = 24
_CONCEPTS_PER_TOPIC = 8
_WORDS_PER_SIDE = 4
_TOPICS_PER_CATEGORY = 3
_FAMILIARITY_RANGE = (2, 7)
_NOISE_TERMS = 400
_NOISE_TERMS_PER_DEFINITION = 4
# The terms of a definition must consist of letters, so `c12` is written as `cei`.
_AS_LETTERS = str.maketrans("0123456789-", "aeiouklmrvz")
_SENTENCES_PER_WORD = 12
# How much likelier a word of the same concept is in a sentence than another word of the topic.
_SAME_CONCEPT_WEIGHT = 10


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
        spellings = ["".join(each) for each in product(_SYLLABLES, repeat=_SYLLABLES_PER_WORD)]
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
        true_relation = "synonymy" if own.side == other.side else "antonymy"
        return 0.8 if relation == true_relation else 0.08

    def familiarity(self) -> pl.DataFrame:
        ratings = [round(self._chance.uniform(*_FAMILIARITY_RANGE), 2) for _ in self.meanings]
        return pl.DataFrame({"word": list(self.meanings), "familiarity": ratings})

    def thesaurus(self) -> pl.DataFrame:
        """Coarse, as the paper's is: a category holds three topics."""
        categories = [
            f"c{meaning.topic // _TOPICS_PER_CATEGORY}" for meaning in self.meanings.values()
        ]
        return pl.DataFrame({"word": list(self.meanings), "category": categories})

    def dictionary(self) -> pl.DataFrame:
        definitions = [self._definition(meaning) for meaning in self.meanings.values()]
        return pl.DataFrame({"word": list(self.meanings), "definition": definitions})

    def _definition(self, meaning: Meaning) -> str:
        """It usually names the topic, often the concept and the side, and has some random terms."""
        chance_of_clue = {
            f"t{meaning.topic}": 0.8,
            f"c{meaning.concept}": 0.6,
            f"s{meaning.concept}-{meaning.side}": 0.6,
        }
        terms = [clue for clue, chance in chance_of_clue.items() if self._chance.random() < chance]
        for _ in range(_NOISE_TERMS_PER_DEFINITION):
            terms.append(f"n{self._chance.randrange(_NOISE_TERMS)}")
        return " ".join(terms).translate(_AS_LETTERS)

    def sentences(self) -> Iterator[str]:
        """Each word occurs with words of its topic, and more often with those of its concept."""
        for word, meaning in self.meanings.items():
            near = self.neighbours(word)
            weights = [
                _SAME_CONCEPT_WEIGHT if self.meanings[each].concept == meaning.concept else 1
                for each in near
            ]
            for _ in range(_SENTENCES_PER_WORD):
                first, second = self._chance.choices(near, weights, k=2)
                yield f"{word}は{first}や{second}の同類だ。"
