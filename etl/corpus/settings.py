"""The options of `load corpus`."""

from dataclasses import dataclass
from typing import Literal

Markup = Literal["auto", "wikitext", "none"]

WIKIPEDIA_PAGES = 10_000


@dataclass(frozen=True)
class CorpusSettings:
    pages: int | None = None
    markup: Markup = "auto"
    text_column: str | None = None
    encoding: str | None = None
