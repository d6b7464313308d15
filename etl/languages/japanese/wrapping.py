"""Joins the lines of text that was wrapped at a fixed width."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

# In columns, of which a Japanese character takes two. A newspaper's line has about 22.
_NARROWEST, _WIDEST = 16, 250
# Punctuation may hang past the margin, or pull a character down to the next line.
_SLACK = 2
# The share of lines that must break off in a sentence. Dialogue has many short lines.
_FEWEST_BROKEN = 0.1
# In a wrapped text, at most one of this many lines is wider than the margin.
_LINES_PER_OVERLONG_LINE = 20
# There is at least one sentence end for this many broken lines.
_BROKEN_LINES_PER_STOP = 20
# 。, or a single period after Japanese.
_STOP = re.compile(r"。|(?<=[ぁ-ー一-鿿])[．.](?![．.])")
_PAUSE = re.compile("[、，。]")
# A line is finished if it ends with one of these. A broken line is full, but not finished.
_FINISHED = tuple("。．.！？!?」』）)")
_LIST_ITEM = re.compile(
    r"""
      [・●○■□◆◇★☆※①-⑳]
    | [-*#＊]+\s                            # a bullet or a heading of Markdown
    | [(（]\d{1,2}[)）]                     # (1)
    | \d{1,2} (?: [.．](?!\d) | [)）]\s )   # 1. and 1), but not 1.5
    """,
    re.VERBOSE,
)

# Gives the width of a line in columns.
_Measure = Callable[[str], int]


class _Margin(NamedTuple):
    """The width at which lines were wrapped, and how the wrapping program measured them."""

    width: int
    measure: _Measure

    def is_reached_by(self, line: str) -> bool:
        return abs(self.measure(line) - self.width) <= _SLACK


def _columns(line: str) -> int:
    """A Japanese character has three bytes and two columns; a Latin letter has one of each."""
    return (len(line) + len(line.encode(errors="replace"))) // 2


def _characters(line: str) -> int:
    """Some programs wrap by counting characters, as if all were equally wide."""
    return 2 * len(line)


def unwrapped(text: str) -> str | None:
    """The text with each full line joined to the next, or None if it is not clearly wrapped."""
    breaks = text.count("\n")
    if breaks < 2 or len(text) > breaks * _WIDEST:
        return None
    lines = [line.rstrip() for line in text.splitlines()]
    filled = list(filter(None, lines))
    if not _has_long_unfinished_lines(filled):
        return None
    margin = _likely_margin(filled)
    if not _is_wrapped(filled, margin):
        return None
    shortest_full = margin.width - 2 * _SLACK
    lines = list(_without_gaps(lines, margin))
    return _joined(lines, lambda line: margin.measure(line) >= shortest_full)


def _without_gaps(lines: list[str], margin: _Margin) -> Iterator[str]:
    """Drops empty lines after a broken line. They come from double spacing or a page break."""
    is_broken = False
    for line in lines:
        if line:
            is_broken = margin.is_reached_by(line) and not line.endswith(_FINISHED)
            yield line
        elif not is_broken:
            yield line


def paragraphs(text: str) -> str:
    """Each paragraph on one line, whatever the widths."""
    return _joined([line.rstrip() for line in text.splitlines()], is_full=lambda line: line != "")


def _has_long_unfinished_lines(lines: list[str]) -> bool:
    """A quick test that most text fails, since its only unfinished lines are headings."""
    unfinished = sorted([len(line) for line in lines if not line.endswith(_FINISHED)])
    if len(unfinished) < max(2, len(lines) * _FEWEST_BROKEN):
        return False
    long_line = sorted(map(len, lines))[len(lines) * 9 // 10]  # The 90th percentile.
    median_unfinished = unfinished[len(unfinished) // 2]
    return median_unfinished >= long_line / 2


def _likely_margin(lines: list[str]) -> _Margin:
    """Takes the measure by which more unfinished lines have one and the same width."""
    by_columns, width_in_columns = _commonest_width(lines, _columns)
    by_characters, width_in_characters = _commonest_width(lines, _characters)
    if by_characters > by_columns:
        return _Margin(width_in_characters, _characters)
    return _Margin(width_in_columns, _columns)


def _commonest_width(lines: list[str], measure: _Measure) -> tuple[int, int]:
    """How many unfinished lines have the commonest width, and that width."""
    widths = Counter(measure(line) for line in lines if not line.endswith(_FINISHED))
    return max((count, width) for width, count in widths.items())


def _is_wrapped(lines: list[str], margin: _Margin) -> bool:
    """In wrapped text, lines break at one margin, and sentences end anywhere within a line.

    The lines of a poem or a list may be equally long too, but their sentences end with the line.
    """
    if not _NARROWEST <= margin.width <= _WIDEST:
        return False
    overlong = sum(margin.measure(line) > margin.width + 2 * _SLACK for line in lines)
    if overlong > len(lines) / _LINES_PER_OVERLONG_LINE:
        return False
    full = [line for line in lines[:-1] if margin.is_reached_by(line)]
    broken = [line for line in full if not line.endswith(_FINISHED)]
    unfinished = sum(not line.endswith(_FINISHED) for line in lines[:-1])
    if len(broken) < max(2, unfinished / 2 + 1, len(lines) * _FEWEST_BROKEN):
        return False
    list_items = sum(1 for line in broken if _LIST_ITEM.match(line.lstrip()))
    if list_items > len(broken) / 2:
        return False
    if _is_one_paragraph(lines, margin):
        return True
    stops = _columns_of_marks(_STOP, full, margin) + _stops_after_broken_lines(lines, margin)
    has_enough_stops = len(stops) >= len(broken) / _BROKEN_LINES_PER_STOP
    # The refrain of a song has its stop in the same column every time.
    are_scattered = len(set(stops)) >= min(2, len(broken) - 1)
    return has_enough_stops and are_scattered


def _is_one_paragraph(lines: list[str], margin: _Margin) -> bool:
    """A short text may have too few sentence ends to judge by, so its commas count too."""
    *body, last = lines
    are_full = all(map(margin.is_reached_by, body))
    pauses = _columns_of_marks(_PAUSE, body, margin)
    are_scattered = len(pauses) == 1 or len(set(pauses)) > 1
    return are_full and are_scattered and last.endswith(_FINISHED)


def _columns_of_marks(mark: re.Pattern[str], lines: list[str], margin: _Margin) -> list[int]:
    """The column of each punctuation mark that is not the last character of its line."""
    return [
        margin.measure(line[: found.end()]) for line in lines for found in mark.finditer(line[:-1])
    ]


def _stops_after_broken_lines(lines: list[str], margin: _Margin) -> list[int]:
    """The width of each short line that finishes the sentence of the line above it."""
    width, measure = margin
    columns = []
    for line, following in pairwise(lines):
        if measure(line) != width or line.endswith((*_FINISHED, "、", "，")):
            continue
        if following.endswith(("。", "．")) and measure(following) < width - 2 * _SLACK:
            columns.append(measure(following))
    return columns


def _joined(lines: list[str], is_full: Callable[[str], bool]) -> str:
    pieces = lines[:1]
    for line, following in pairwise(lines):
        if not is_full(line) or _begins_paragraph(following, line):
            pieces += ["\n", following]
            continue
        following = following.lstrip()
        is_between_latin_words = line[-1].isascii() and following[0].isascii()
        pieces += [" " if is_between_latin_words else "", following]
    return "".join(pieces)


def _begins_paragraph(line: str, before: str) -> bool:
    if not line or _indent(line) > _indent(before) or _LIST_ITEM.match(line.lstrip()):
        return True
    # In dialogue, each speaker's turn is a paragraph.
    return before.endswith(("」", "』")) and line.lstrip().startswith(("「", "『"))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
