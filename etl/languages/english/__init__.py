"""English. Words are in lower case, and a negated verb is one word: `not go`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from kotokura.etl.languages.english import pairs, wrapping
from kotokura.etl.languages.language import Candidate, Language, PairRule, RankBy

if TYPE_CHECKING:
    from kotokura.etl.languages.words import Tokenizer
    from kotokura.warehouse import Warehouse

# Words that are common in other languages too, such as a, in and no, are left out.
_FUNCTION_WORDS = """
    the of and to is was were are be been by for with from at that this these those which who what
    it its he his him she her they their them we our you your i my has have had not do does did can
    could would will should but or if there when than into about after also
""".split()  # noqa: SIM905


class English(Language):
    code = "en"
    name = "English"
    typical_word = f"(?i:{'|'.join(_FUNCTION_WORDS)}|not .*)"
    # Nothing tells how often `state` or `time` is a verb, but its negation always is one.
    rank_by = "answer"
    legacy_encodings = ("cp1252",)

    def sentences(self, text: str) -> Iterator[list[str]]:
        from kotokura.etl.languages.english import sentences

        return sentences.parts(text)

    def tokenizer(self) -> Tokenizer:
        from kotokura.etl.languages.english import words

        return words.Tokenizer()

    def as_in_corpus(self, typed: str) -> str:
        from kotokura.etl.languages.english import sentences, tokens

        chunks = sentences.cleaned(typed).split()
        return " ".join(each.word for chunk in chunks for each in tokens.of(chunk))

    def unwrapped(self, text: str) -> str | None:
        return wrapping.unwrapped(text)

    def pair_rules(self) -> Mapping[str, PairRule]:
        return {"negation": {"description": "a verb and its negation after do or a modal"}}

    def candidates(
        self, warehouse: Warehouse, min_count: int, rank_by: RankBy
    ) -> Mapping[str, list[Candidate]]:
        return {"negation": pairs.negations(warehouse, rank_by)}

    def endings(self, word: str, pos: str, base: str, auxiliaries: list[str]) -> list[str] | None:
        """Only bare and negated verbs are composed."""
        is_bare_or_negated = word == base or bool(auxiliaries)
        return auxiliaries if pairs.VERB in pos and is_bare_or_negated else None


ENGLISH = English()
