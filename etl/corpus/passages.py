"""Passages, which every reader of a corpus format yields, and how lines are gathered into them."""

import io
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

from kotokura.etl.reading import limits
from kotokura.warehouse import KotokuraError

# A long document is cut into blocks of about this many characters, to keep all cores busy.
BLOCK = 100_000
_SAMPLED_ITEMS = 50
# The markup of a passage that is CoNLL-U's word lines, to be taken word for word.
CONLLU_LINES = "conllu"
# The scripts that are written without spaces start here.
_FIRST_CJK = "\u3000"
# A block ends after one of these if it can, since a wrapped sentence continues on the next line.
_SENTENCE_ENDS = ("。\n", "．\n", "」\n")


class Passage(NamedTuple):
    """A whole document (`is_whole`), or one block of a document.

    `continues` is true for every block but the first. `markup` is None if the file's format does
    not say which markup the text has.
    """

    title: str | None
    text: str
    markup: str | None = None
    continues: bool = False
    is_whole: bool = True


class Start(NamedTuple):
    """In a stream of pieces of text, marks the start of a new document."""

    title: str | None = None


def too_long(name: str) -> KotokuraError:
    return KotokuraError(
        f"{name} holds a document over the limit of {limits.CHARACTERS:,} characters. Split it."
    )


def document(lines: Iterable[str], name: str, end: str | None = None) -> str:
    """Joins lines up to and including the first that contains `end`, or else all of them."""
    text, size = io.StringIO(), 0
    for line in lines:
        size += text.write(line)
        if size > limits.CHARACTERS:
            raise too_long(name)
        if end and end in line:
            break
    return text.getvalue()


def spaced(words: Iterable[str | Start], space: str) -> Iterator[str | Start]:
    """Puts the language's `space` between words. Two Latin words always get one, as in New York."""
    is_after_latin = False
    for word in filter(None, words):
        if isinstance(word, Start) or word == "\n":
            yield word
            is_after_latin = False
            continue
        yield f" {word}" if is_after_latin and _is_latin(word[0]) else space + word
        is_after_latin = _is_latin(word[-1])


def needs_space_after(text: str) -> bool:
    return text[-1:] < _FIRST_CJK


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalpha()


def first_few[T](items: Iterator[T], size: Callable[[T], int], most: int | None = None) -> list[T]:
    """Consumes and returns the first rows or records, as a sample to detect their format from."""
    taken = []
    total_size = 0
    for item in islice(items, min(most or _SAMPLED_ITEMS, _SAMPLED_ITEMS)):
        taken.append(item)
        total_size += size(item)
        if total_size >= BLOCK:
            break
    return taken


def documents(
    pieces: Iterable[str | Start], title: str | None, markup: str | None
) -> Iterator[Passage]:
    """Each `Start` begins a document, and the pieces after it are its text.

    `title` is used for documents that have no title of their own.
    """
    number = 0
    start = Start()

    def document_of(piece: str | Start) -> tuple[int, str | None]:
        """The number keeps apart two documents that have the same title."""
        nonlocal number, start
        if isinstance(piece, Start):
            number += 1
            start = piece
        return number, start.title

    for (_, own_title), group in groupby(pieces, document_of):
        lines = (piece for piece in group if isinstance(piece, str))
        yield from _in_blocks(lines, own_title or title, markup)


def _in_blocks(lines: Iterable[str], title: str | None, markup: str | None) -> Iterator[Passage]:
    for number, block in enumerate(_with_short_end_joined(_blocks(lines))):
        yield Passage(title, block, markup, continues=number > 0, is_whole=False)


def _blocks(lines: Iterable[str]) -> Iterator[str]:
    block: list[str] = []
    size = 0
    for line in lines:
        block.append(line)
        size += len(line)
        if size < BLOCK:
            continue
        ends_sentence = line.endswith(_SENTENCE_ENDS) or line == "\n"
        if ends_sentence or size >= 2 * BLOCK:
            yield "".join(block)
            block, size = [], 0
    if block:
        yield "".join(block)


def _with_short_end_joined(blocks: Iterator[str]) -> Iterator[str]:
    """Joins a short last block to the one before it. A few lines are too few to detect wrapping."""
    held = next(blocks, "")
    for block in blocks:
        if len(block) < BLOCK and len(held) < 2 * BLOCK:
            held += block
        else:
            yield held
            held = block
    if held:
        yield held
