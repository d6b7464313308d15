"""A result is laid out once, as a list of blocks. Each block gives plain text and HTML."""

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import Protocol

from kotokura.report.wording import printable

WIDTH = 100
INDENT = "  "

# The classes keep a notebook from reading `$...$` in users' words as mathematics.
_OPENING = '<div class="kotokura tex2jax_ignore mathjax_ignore">'


class Block(Protocol):
    def text_lines(self, width: int) -> list[str]: ...

    def html(self) -> str: ...


@dataclass(frozen=True)
class Heading:
    text: str

    def text_lines(self, width: int) -> list[str]:
        return [printable(self.text)]

    def html(self) -> str:
        return f"<h4>{html_text(self.text)}</h4>"


@dataclass(frozen=True)
class Line:
    """Text that is never wrapped, so that a command or a path in it can be copied whole."""

    text: str
    indent: str = ""

    def text_lines(self, width: int) -> list[str]:
        return [self.indent + printable(self.text)]

    def html(self) -> str:
        return f'<div style="margin-left:{len(self.indent)}ch">{html_text(self.text)}</div>'


class Paragraph(Line):
    """Text that is wrapped to the width."""

    def text_lines(self, width: int) -> list[str]:
        return textwrap.wrap(
            printable(self.text), width, initial_indent=self.indent, subsequent_indent=self.indent
        )


class Gap:
    def text_lines(self, width: int) -> list[str]:
        return [""]

    def html(self) -> str:
        return '<div style="height:0.6em"></div>'


class Document(ABC):
    """`print` shows it as its command does, and a notebook shows it as HTML.

    `hints` say what else to try. A command prints them on standard error.
    """

    hints: tuple[str, ...]

    @abstractmethod
    def blocks(self) -> Iterator[Block]: ...

    def as_text(self, width: int = WIDTH) -> str:
        """Paragraphs are wrapped to the width. Tables are never cut."""
        return "\n".join(line for block in self.blocks() for line in block.text_lines(width))

    def __str__(self) -> str:
        return self.as_text() or "\n".join(map(printable, self.hints))

    def __repr__(self) -> str:
        return "\n".join([self.as_text(), *map(printable, self.hints)]).strip("\n")

    def _repr_html_(self) -> str:
        blocks = [block.html() for block in self.blocks()]
        hints = [f'<div style="opacity:0.7">{html_text(hint)}</div>' for hint in self.hints]
        return "\n".join([_OPENING, *blocks, *hints, "</div>"])


def html_text(text: str) -> str:
    return escape(printable(text))
