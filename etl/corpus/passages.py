"""What every reader of a corpus format yields, and the ways to gather it from lines."""

import io
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple, TypeVar

from kotokura.etl.reading import limits
from kotokura.warehouse import KotokuraError

T = TypeVar("T")

BLOCK = 100_000
_FEW = 50
# A block ends after one of these if it can, since a wrapped sentence goes on in the next line.
_SENTENCE_ENDS = ("。\n", "．\n", "」\n")


class Passage(NamedTuple):
    """A document if it `is_whole`; else a part of one, a later part if it `continues`.

    `markup` is None where the format does not say what the text holds.
    """

    title: str | None
    text: str
    markup: str | None = None
    continues: bool = False
    is_whole: bool = True


class Start(NamedTuple):
    """Stands among pieces of text where a new document begins."""

    title: str | None = None


def too_long(name: str) -> KotokuraError:
    return KotokuraError(
        f"{name} holds a document over the limit of {limits.CHARACTERS:,} characters. Split it."
    )


def document(lines: Iterable[str], name: str, end: str | None = None) -> str:
    """The lines of one document: through the one that holds `end`."""
    text, size = io.StringIO(), 0
    for line in lines:
        size += text.write(line)
        if size > limits.CHARACTERS:
            raise too_long(name)
        if end and end in line:
            break
    return text.getvalue()


def _in_blocks(lines: Iterable[str], title: str | None, markup: str | None) -> Iterator[Passage]:
    """One document in parts, so that a huge file keeps all cores busy."""
    for number, block in enumerate(_with_short_end_joined(_blocks(lines))):
        yield Passage(title, block, markup, continues=number > 0, is_whole=False)


def first_few(items: Iterator[T], size: Callable[[T], int], most: int | None = None) -> list[T]:
    """Takes enough rows or records from the front to tell what they hold."""
    taken, total = [], 0
    for item in islice(items, min(most or _FEW, _FEW)):
        taken.append(item)
        total += size(item)
        if total >= BLOCK:
            break
    return taken


def documents(
    pieces: Iterable[str | Start], title: str | None, markup: str | None
) -> Iterator[Passage]:
    """Each `Start` begins a document, and the pieces after it are its text.

    `title` is for those that have none of their own.
    """
    current = (0, Start())

    def owner(piece: str | Start) -> tuple[int, Start]:
        nonlocal current
        if isinstance(piece, Start):
            current = (current[0] + 1, piece)
        return current

    for (_, start), group in groupby(pieces, owner):
        text = (each for each in group if isinstance(each, str))
        yield from _in_blocks(text, start.title or title, markup)


def _blocks(lines: Iterable[str]) -> Iterator[str]:
    block: list[str] = []
    size = 0
    for line in lines:
        block.append(line)
        size += len(line)
        if size >= BLOCK and (line.endswith(_SENTENCE_ENDS) or line == "\n" or size >= 2 * BLOCK):
            yield "".join(block)
            block, size = [], 0
    if block:
        yield "".join(block)


def _with_short_end_joined(blocks: Iterator[str]) -> Iterator[str]:
    """A few last lines are too few to tell whether they are wrapped."""
    held = next(blocks, "")
    for block in blocks:
        if len(block) < BLOCK and len(held) < 2 * BLOCK:
            held += block
        else:
            yield held
            held = block
    if held:
        yield held
