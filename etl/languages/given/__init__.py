"""Any language, with the words as the corpus gives them. It has no rules for pairs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kotokura.etl.languages import cutting
from kotokura.etl.languages.cleaning import lightly_cleaned
from kotokura.etl.languages.language import Language

if TYPE_CHECKING:
    from kotokura.etl.languages.words import Tokenizer

_LINES_UP_TO_AN_EMPTY_ONE = re.compile(r"(?:[^\n]++\n?)++")


class Given(Language):
    """A line is a sentence, with spaces between its words."""

    code = "und"  # ISO 639's code for an undetermined language.
    name = "tokenized"

    def sentences(self, text: str) -> Iterator[list[str]]:
        return cutting.parts(lightly_cleaned(text), cutting.LINE)

    def tokenizer(self) -> Tokenizer:
        from kotokura.etl.languages.given import words

        return words.AtSpaces()

    def as_in_corpus(self, typed: str) -> str:
        return " ".join(lightly_cleaned(typed).split())


class Conllu(Given):
    """A line is a word, in CoNLL-U's ten columns, and an empty line ends a sentence."""

    def sentences(self, text: str) -> Iterator[list[str]]:
        return cutting.parts(lightly_cleaned(text), _LINES_UP_TO_AN_EMPTY_ONE)

    def tokenizer(self) -> Tokenizer:
        from kotokura.etl.languages.given import words

        return words.FromConllu()


GIVEN = Given()
CONLLU = Conllu()
