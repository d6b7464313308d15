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
# Between objects, whole lines of comment and Markdown fences count as space.
_GAP = re.compile(r"(?:[\s,\ufeff]++|(?:# |//|```)[^\n{]*+\n|```\Z)*+")
_START = re.compile(_GAP.pattern + r'(\[\s*\]\s*)*(\[\s*)?\{\s*["}]')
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
        elif sign == ("]" if is_in_array else "["):
            is_in_array = not is_in_array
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
        rest = len(self._window) - self._at
        if more := self._lines.characters(min(max(_BLOCK, rest), limits.CHARACTERS - rest)):
            self._window, self._at = self._window[self._at :] + more, 0
        return bool(more)

    def next_sign(self) -> str:
        """The first character after any spaces, commas and remarks; empty at the end."""
        while True:
            if gap := _GAP.match(self._window, self._at):
                self.skip(gap.end() - self._at)
            if len(self._window) - self._at > _LONGEST_REMARK or not self._widen():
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
