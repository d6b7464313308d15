"""The options of `load corpus`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from kotokura.etl.languages import WITH_RULES
from kotokura.etl.languages.given import GIVEN
from kotokura.etl.languages.language import Language, RankBy
from kotokura.etl.vectors.settings import MIN_COUNT
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.advice import option, option_name
from kotokura.warehouse.arguments import check_fields, check_range

Markup = Literal["auto", "wikitext", "tags", "none"]
LineEnds = Literal["auto", "join", "keep"]

WIKIPEDIA_PAGES = 10_000


@dataclass(frozen=True)
class CorpusSettings:
    pages: int | None = None
    markup: Markup = "auto"
    text_column: str | None = None
    encoding: str | None = None
    lines: LineEnds = "auto"
    sheet: str | None = None
    language: str = "ja"
    tokenized: bool = False

    def __post_init__(self) -> None:
        check_fields(self)
        check_range("pages", self.pages)
        if self.language not in WITH_RULES:
            raise KotokuraError(
                f"{option_name('language')} is {' or '.join(WITH_RULES)}, not {self.language}. For"
                f" any other language, leave it out: load CoNLL-U, or add {option(tokenized=True)}"
                " for text with a sentence on each line and spaces between its words."
            )

    @property
    def chosen_language(self) -> Language:
        return GIVEN if self.tokenized else WITH_RULES[self.language]


@dataclass(frozen=True)
class Corpus:
    """What to load. By default, a pair set takes up to 100 verbs, ranked as its language says."""

    sources: Sequence[str | Path]
    settings: CorpusSettings = CorpusSettings()
    keep_words: Path | None = None
    verbs: int | None = None
    min_count: int = MIN_COUNT
    is_generated: bool = False
    rank_by: RankBy | None = None

    def __post_init__(self) -> None:
        if isinstance(self.sources, str | Path):
            object.__setattr__(self, "sources", [self.sources])
        check_range("verbs", self.verbs)
        check_range("min_count", self.min_count)
        if self.keep_words and self.settings.chosen_language.space:
            raise KotokuraError(
                f"{option_name('keep_words')} is only for Japanese, whose dictionary splits"
                " compounds. Leave it out."
            )
