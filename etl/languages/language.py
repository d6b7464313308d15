"""What a language must provide. Its heavy parts are imported only when they are used."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from kotokura.etl.reading.decoding import LEGACY

if TYPE_CHECKING:
    from kotokura.etl.languages.words import Tokenizer
    from kotokura.warehouse import Warehouse

RankBy = Literal["word", "answer"]
# How one pair set is found. It has at least a `description`.
PairRule = Mapping[str, Any]


@dataclass(frozen=True)
class Candidate:
    """A word that could make a pair. `answer` is None if that form of it does not occur.

    For `own_share` and `rival`, see the table `word_pairs`.
    """

    word: str
    word_occurrences: int
    answer: str | None = None
    answer_occurrences: int = 0
    own_share: float | None = None
    rival: str | None = None


class Language(ABC):
    code: str
    name: str
    # What stands between two words when a phrase is written out.
    space = " "
    # A pattern for words that most of its sentences have, and few in other languages.
    typical_word: str | None = None
    rank_by: RankBy = "word"
    legacy_encodings: tuple[str, ...] = LEGACY

    @abstractmethod
    def sentences(self, text: str) -> Iterator[list[str]]:
        """The cleaned sentences of running text, a list of bounded size at a time."""

    @abstractmethod
    def tokenizer(self) -> Tokenizer:
        """A new tokenizer, for use by one thread."""

    @abstractmethod
    def as_in_corpus(self, typed: str) -> str:
        """A word or phrase that a user typed, as the corpus's words spell it."""

    def unwrapped(self, text: str) -> str | None:
        """The text with its lines joined, or None if it is not plainly wrapped."""
        return None

    def paragraphs(self, text: str) -> str:
        """Each paragraph on one line, whatever the widths."""
        lines = (line.strip() for line in text.splitlines())
        return "".join(f"{line} " if line else "\n" for line in lines)

    def pair_rules(self) -> Mapping[str, PairRule]:
        """By the names of the pair sets that are looked for in a corpus."""
        return {}

    def candidates(
        self, warehouse: Warehouse, min_count: int, rank_by: RankBy
    ) -> Mapping[str, list[Candidate]]:
        """For each pair set, the candidates in the stored corpus, commonest first."""
        return {}

    def endings(self, word: str, pos: str, base: str, auxiliaries: list[str]) -> list[str] | None:
        """The parts that a composed vector adds to the base. None if the word is not composed."""
        return None
