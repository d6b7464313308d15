"""Counts what the cleaning of a corpus changed or left in, and tells the user."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto

from kotokura.warehouse.advice import option
from kotokura.warehouse.errors import WARNING, counted

_LONGEST_EXAMPLE = 60


class Change(Enum):
    """Notes are shown in this order."""

    WIKITEXT = auto()
    SEPARATORS = auto()
    JOINED = auto()
    REPEATS = auto()
    RUBY = auto()
    STRAY_RUBY = auto()
    STRAY_MARKUP = auto()
    MARKDOWN = auto()
    LABELS = auto()


class Changes:
    """How often each change was made, and its first example."""

    def __init__(self) -> None:
        self.counts: Counter[Change] = Counter()
        self._examples: dict[Change, str] = {}

    def add(self, change: Change, count: int = 1, example: str = "") -> None:
        if count:
            self.counts[change] += count
            self._examples.setdefault(change, example[:_LONGEST_EXAMPLE])

    def update(self, later: "Changes") -> None:
        self.counts += later.counts
        self._examples = later._examples | self._examples

    def notes(self) -> Iterator[str]:
        for change in Change:
            if count := self.counts[change]:
                yield _note(change, count, self._examples[change])


def _note(change: Change, count: int, example: str) -> str:
    texts = counted(count, "text")
    places = counted(count, "place")
    no_markup = option(markup="none")
    match change:
        case Change.WIKITEXT:
            return f"Wiki markup was stripped from {texts}; {no_markup} keeps it."
        case Change.SEPARATORS:
            return (
                "The separators between words were taken out of"
                f" {counted(count, 'tokenized text')}; {no_markup} keeps them."
            )
        case Change.JOINED:
            return (
                f"Lines wrapped at a fixed width were joined in {texts};"
                f" {option(lines='keep')} parts them."
            )
        case Change.REPEATS:
            return (
                f"The repeat mark ／＼ was spelled out {counted(count, 'time')};"
                f" {no_markup} keeps it."
            )
        case Change.RUBY:
            return f"Ruby was removed in {places}, such as {example}; {no_markup} keeps it."
        case Change.STRAY_RUBY:
            return (
                f"What may be ruby or a quotation stays in {places}, such as {example}."
                " Put ｜ before a word to mark its ruby."
            )
        case Change.STRAY_MARKUP:
            return (
                f"Stray wiki or HTML markup stays in {texts};"
                f" {option(markup='wikitext')} strips it."
            )
        case Change.MARKDOWN:
            return (
                f"{WARNING} Markdown's marks and addresses pass as words in {texts}."
                " Save it as plain text."
            )
        case Change.LABELS:
            return (
                f"{WARNING} labels, times or tags seem to pass as words in {texts}. If so, take"
                f" them out and load again with {option(replace=True)}. For example: {example}"
            )
