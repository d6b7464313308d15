"""Collections of articles with marker lines of their own: wiki40b and livedoor's news."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from kotokura.etl.corpus.passages import Start
from kotokura.warehouse import KotokuraError

_MARKER = re.compile(r"(_START_(?:ARTICLE|SECTION|PARAGRAPH)_|_NEWLINE_)")
# The first marker. The text may be printed as bytes: b'\n_START_ARTICLE_
_WIKI40B_START = re.compile(r"""\s*(?:b['"])?(?:\\n)*_START_(?:ARTICLE|SECTION|PARAGRAPH)_""")
# b' and later three escaped bytes, as one Japanese character has: b'\xe7\x8c\xab
_PRINTED_BYTES_START = re.compile(r"""\s*b['"].*(?:\\x[0-9a-f]{2}){3}""")
# b'...' or b"..."
_BYTES_LITERAL = re.compile(r"""b'(?:[^'\\]++|\\.)*+'|b"(?:[^"\\]++|\\.)*+\"""")
_ADDRESS = re.compile(r"https?://news\.livedoor\.com/\S+\s*")
# 2012-01-31T10:00:00+0900
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\S*\s*")


def is_wiki40b(head: str) -> bool:
    return bool(_WIKI40B_START.match(head))


def wiki40b(lines: Iterable[str], name: str) -> Iterator[str | Start]:
    """The first text after _START_ARTICLE_ is the title."""
    marker = ""
    for line in from_bytes(lines, name):
        for piece in filter(None, map(str.strip, _MARKER.split(line))):
            if _MARKER.fullmatch(piece):
                marker = piece
            elif marker == "_START_ARTICLE_":
                marker = ""
                yield Start(piece)
            else:
                yield piece + "\n"


def is_printed_bytes(head: str) -> bool:
    return bool(_PRINTED_BYTES_START.match(head))


def from_bytes(lines: Iterable[str], name: str) -> Iterator[str]:
    r"""Decodes lines that Python printed as bytes: b'\xe7\x8c\xab' becomes 猫."""
    for line in lines:
        if not _BYTES_LITERAL.fullmatch(line.strip()):
            yield line
            continue
        try:
            with warnings.catch_warnings(action="ignore"):
                text = ast.literal_eval(line.strip()).decode()
        except (SyntaxError, ValueError):
            raise KotokuraError(
                f"{name} holds Python's bytes, b'...', that are not UTF-8. Decode them, and save"
                " the text again."
            ) from None
        yield from f"{text}\n".splitlines(keepends=True)


def is_livedoor(head: str) -> bool:
    lines = head.split("\n", 2)
    return len(lines) > 1 and _is_heading(lines[0], lines[1])


def livedoor(lines: Iterable[str], name: str) -> Iterator[str | Start]:
    """An article starts with three lines: its address, its time and its title."""
    pairs = pairwise(chain(lines, [""]))
    for line, following in pairs:
        if _is_heading(line, following):
            _, title = next(pairs)
            next(pairs, None)  # Skips the title's own line.
            yield Start(title.strip())
        else:
            yield line


def _is_heading(address: str, time: str) -> bool:
    return bool(_ADDRESS.fullmatch(address) and _TIME.fullmatch(time))
