"""The objects of a JSON array, of JSON Lines, or of arrays that follow each other, one by one."""

import json
import re
from collections.abc import Iterator
from typing import Any

from kotokura.etl.reading import limits
from kotokura.etl.reading.lines import Lines
from kotokura.warehouse import KotokuraError

_BLOCK = 1_000_000
_LONGEST_REMARK = 1_000
# What may stand between objects.
_GAP = re.compile(
    r"""
    (?: [\s,\ufeff]++
      | (?: \#[ ] | // | ``` ) [^\n{]*+ \n      # a line of comment, or a Markdown fence
      | ``` \Z
    )*+
    """,
    re.VERBOSE,
)
_START = re.compile(
    _GAP.pattern
    + r"""
    (\[\s*\]\s*)*       # empty arrays
    (\[\s*)?            # the start of an array
    \{\s*["}]           # the start of an object
    """,
    re.VERBOSE,
)
_DECODER = json.JSONDecoder(strict=False)


def is_json(head: str) -> bool:
    return bool(_START.match(head))


def records(lines: Lines) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with the line that it begins on. A line may be of any length."""
    text = _Text(lines)
    is_in_array = False
    while sign := text.next_sign():
        if sign == "{":
            yield text.line, text.take_object()
        elif sign == "[" and not is_in_array:
            is_in_array = True
            text.skip(1)
        elif sign == "]" and is_in_array:
            is_in_array = False
            text.skip(1)
        else:
            raise text.error("a JSON object such as {...} belongs here")
    if is_in_array:
        raise text.error("the JSON array has no end, so the file is cut short")


class _Text:
    """A window that moves over the text."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._window, self._at = "", 0
        self.line = 1

    def skip(self, size: int) -> None:
        self.line += self._window.count("\n", self._at, self._at + size)
        self._at += size

    def _widen(self) -> bool:
        """Reads more text. False at the end of the file, or if the window is at the limit."""
        unread = len(self._window) - self._at
        # Doubling the window keeps the time linear when a long object is parsed again and again.
        wanted = max(_BLOCK, unread)
        more = self._lines.characters(min(wanted, limits.CHARACTERS - unread))
        if not more:
            return False
        self._window = self._window[self._at :] + more
        self._at = 0
        return True

    def next_sign(self) -> str:
        """The first character after any spaces, commas and remarks; empty at the end."""
        while True:
            if gap := _GAP.match(self._window, self._at):
                self.skip(gap.end() - self._at)
            # Near the end of the window, a remark may be cut off, so more is read first.
            is_near_end = len(self._window) - self._at <= _LONGEST_REMARK
            if not is_near_end or not self._widen():
                return self._window[self._at : self._at + 1]

    def take_object(self) -> dict[str, Any]:
        while True:
            try:
                record, end = _DECODER.raw_decode(self._window, self._at)
            except (ValueError, RecursionError):
                if self._widen():
                    continue
                cause = "the file is cut short"
                if len(self._window) - self._at >= limits.CHARACTERS:
                    cause = f"over the limit of {limits.CHARACTERS:,} characters"
                raise self.error(f"this is not one whole JSON object, or {cause}") from None
            self.skip(end - self._at)
            return dict(record)

    def error(self, cause: str) -> KotokuraError:
        return KotokuraError(f"{self._lines.name}, line {self.line}: {cause}.")
