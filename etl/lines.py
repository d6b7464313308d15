"""A stream of bytes as numbered lines of text."""

import codecs
import io
from collections import deque
from collections.abc import Iterator
from typing import Any, BinaryIO

from kotokura.etl import limits
from kotokura.etl.decoding import encoding_of
from kotokura.warehouse import KotokuraError

_HEAD_BYTES = 1 << 16


class Lines:
    """`head` is the start of the text, to tell its format by; `number` is the last line read."""

    def __init__(self, stream: BinaryIO, name: str, encoding: str | None = None) -> None:
        self.name = name
        self.number = 0
        self._stream = stream
        start = stream.read(_HEAD_BYTES)
        start += stream.readline(4 * limits.CHARACTERS)
        if start.startswith(codecs.BOM_UTF16_LE):  # Its line end has a second byte.
            start += stream.read(len(start) % 2)
        if len(start) >= 4 * limits.CHARACTERS:
            raise self._too_long(start.count(b"\n") + 1)
        self.encoding = encoding_of(start, name, encoding)
        self.head = start.decode(self.encoding, "replace").lstrip("\ufeff")
        if "\0" * 8 in self.head:
            raise KotokuraError(f"{name} is a binary file, not text. Unpack or convert it first.")
        self._text = io.TextIOWrapper(io.BufferedReader(_Rejoined(start, stream)), self.encoding)

    def __iter__(self) -> Iterator[str]:
        try:
            while line := self._text.readline(limits.CHARACTERS + 2):
                self.number += 1
                if len(line) > limits.CHARACTERS + 1:
                    raise self._too_long(self.number)
                yield line.lstrip("\ufeff")
        except UnicodeError as error:
            raise self._undecodable(error) from error

    def block(self, size: int) -> str:
        """Whole lines of at least `size` characters, or all that are left."""
        try:
            text = self._text.read(size)
            begun = len(text) - text.rfind("\n") - 1
            rest = self._text.readline(limits.CHARACTERS + 1) if begun else ""
        except UnicodeError as error:
            if self._stream.seekable():
                # Only reading line by line shows which line is at fault.
                self._stream.seek(0)
                deque(Lines(self._stream, self.name, self.encoding), maxlen=0)
            raise self._undecodable(error) from error
        self.number += text.count("\n")
        if begun + len(rest.removesuffix("\n")) > limits.CHARACTERS:
            raise self._too_long(self.number + 1)
        self.number += rest.endswith("\n")
        return text + rest

    def _undecodable(self, error: UnicodeError) -> KotokuraError:
        if isinstance(error, UnicodeDecodeError):
            self.number += error.object[: error.start].count(b"\n")
        self.number += 1
        return self.error(
            f"this is not {self.encoding} text. The file is cut short or mixes encodings;"
            " if it has another encoding, name it with --encoding"
        )

    def error(self, cause: str) -> KotokuraError:
        return KotokuraError(f"{self.name}, line {self.number}: {cause}.")

    def _too_long(self, number: int) -> KotokuraError:
        self.number = number
        return self.error(f"the line is over the limit of {limits.CHARACTERS:,} characters")


class _Rejoined(io.RawIOBase):
    """A stream with its first bytes put back: downloads and archives cannot seek."""

    def __init__(self, start: bytes, rest: BinaryIO) -> None:
        self._start = io.BytesIO(start)
        self._read = getattr(rest, "read1", rest.read)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._start.read(len(buffer)) or self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
