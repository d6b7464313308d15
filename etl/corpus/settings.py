"""The options of `load corpus`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from kotokura.etl.vectors.settings import MIN_COUNT
from kotokura.warehouse.arguments import check_fields, check_range

Markup = Literal["auto", "wikitext", "tags", "none"]
LineEnds = Literal["auto", "join", "keep"]
RankBy = Literal["word", "answer"]

WIKIPEDIA_PAGES = 10_000


@dataclass(frozen=True)
class CorpusSettings:
    pages: int | None = None
    markup: Markup = "auto"
    text_column: str | None = None
    encoding: str | None = None
    lines: LineEnds = "auto"
    sheet: str | None = None

    def __post_init__(self) -> None:
        check_fields(self)
        check_range("pages", self.pages)


@dataclass(frozen=True)
class Corpus:
    """What to load. Without `verbs`, each pair set takes up to 100."""

    sources: Sequence[str | Path]
    settings: CorpusSettings = CorpusSettings()
    keep_words: Path | None = None
    verbs: int | None = None
    min_count: int = MIN_COUNT
    is_generated: bool = False
    rank_by: RankBy = "word"

    def __post_init__(self) -> None:
        if isinstance(self.sources, str | Path):
            object.__setattr__(self, "sources", [self.sources])
        check_range("verbs", self.verbs)
        check_range("min_count", self.min_count)
