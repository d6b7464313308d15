"""Joins the lines of English text that was wrapped between words."""

import re
from itertools import pairwise

# In characters.
_NARROWEST, _WIDEST = 30, 132
# A line counts as full if the next word would have ended this near the margin. Text that was
# wrapped by hand, or edited later, is not exact.
_SLACK = 8
# A few lines, such as addresses, may be wider than the margin.
_SHARE_WITHIN_MARGIN = 0.95
_FINISHED = re.compile(r"""[.!?]["'”’)\]]*$""")
_LIST_ITEM = re.compile(r"\s*(?:[-*#•]+|\(?\d{1,2}[.)])\s")


def unwrapped(text: str) -> str | None:
    """The text with each full line joined to the next, or None if it is not plainly wrapped."""
    lines = [line.rstrip() for line in text.splitlines()]
    widths = sorted(map(len, filter(None, lines)))
    if len(widths) < 3:
        return None
    margin = widths[int(len(widths) * _SHARE_WITHIN_MARGIN)]
    if not _NARROWEST <= margin <= _WIDEST or not _is_wrapped(lines, margin):
        return None
    ends = [" " if _is_full(*two, margin) else "\n" for two in pairwise(lines)]
    return "".join(line.lstrip() + end for line, end in zip(lines, [*ends, ""], strict=True))


def _is_full(line: str, following: str, margin: int) -> bool:
    """Whether the following line may continue this one, since its first word did not fit."""
    if not line or not following or _LIST_ITEM.match(following):
        return False
    return len(line) + 1 + len(following.split(maxsplit=1)[0]) > margin - _SLACK


def _is_wrapped(lines: list[str], margin: int) -> bool:
    """Most lines that break off are full and go on in lower case, and sentences end within lines.

    Verse starts its lines with capitals. A list of sentences without stops has none within a line.
    """
    unfinished = [
        (line, following)
        for line, following in pairwise(lines)
        if line and following and not _FINISHED.search(line)
    ]
    broken = [
        line
        for line, following in unfinished
        if _is_full(line, following, margin) and following.lstrip()[0].islower()
    ]
    has_inner_stops = any(". " in line or ", " in line for line in broken)
    return len(broken) >= max(2, len(unfinished) / 2) and has_inner_stops
