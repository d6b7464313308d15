"""Japanese, by MeCab and UniDic. Only this package and `sql/macros/japanese` use UniDic's tags."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator, Mapping
from importlib.resources import files
from typing import TYPE_CHECKING

from kotokura.etl.languages.cleaning import clean
from kotokura.etl.languages.language import Candidate, Language, PairRule, RankBy

if TYPE_CHECKING:
    from kotokura.etl.languages.words import Tokenizer
    from kotokura.warehouse import Warehouse


class Japanese(Language):
    code = "ja"
    name = "Japanese"
    space = ""
    # About half of the words of a sentence have hiragana.
    typical_word = ".*[ぁ-ゖ].*"

    def sentences(self, text: str) -> Iterator[list[str]]:
        from kotokura.etl.languages.japanese import sentences

        return sentences.parts(text)

    def tokenizer(self) -> Tokenizer:
        from kotokura.etl.languages.japanese import words

        return words.Tokenizer()

    def as_in_corpus(self, typed: str) -> str:
        return "".join(clean(typed).split())

    def unwrapped(self, text: str) -> str | None:
        from kotokura.etl.languages.japanese import wrapping

        return wrapping.unwrapped(text)

    def paragraphs(self, text: str) -> str:
        from kotokura.etl.languages.japanese import wrapping

        return wrapping.paragraphs(text)

    def pair_rules(self) -> Mapping[str, PairRule]:
        return tomllib.loads((files(__name__) / "inflections.toml").read_text(encoding="utf-8"))

    def candidates(
        self, warehouse: Warehouse, min_count: int, rank_by: RankBy
    ) -> Mapping[str, list[Candidate]]:
        from kotokura.etl.languages.japanese import pairs

        return pairs.candidates(warehouse, self.pair_rules(), min_count, rank_by)

    def endings(self, word: str, pos: str, base: str, auxiliaries: list[str]) -> list[str] | None:
        """Verbs and adjectives are composed. An inflected last auxiliary gets its ending added.

        So 行かなく has ない-く. Without that, it would have the same parts as 行かない.
        """
        if pos not in ("動詞", "形容詞"):
            return None
        if not auxiliaries:
            return []
        *earlier, last = auxiliaries
        plain_endings = ("た", "だ") if last == "た" else (last,)
        if word.endswith(plain_endings):
            return auxiliaries
        return [*earlier, f"{last}-{word[-1]}"]


JAPANESE = Japanese()
