"""A stream of bytes as numbered lines of text."""

import codecs
import io
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import BinaryIO

from kotokura.etl.reading import limits
from kotokura.etl.reading.decoding import LEGACY, codec_named, encoding_notes, encoding_of, is_ascii
from kotokura.etl.reading.streams import chunks_of, stream_of
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.advice import option_name

_HEAD_BYTES = 1 << 16
# `TextIOWrapper` decodes this many bytes at a time. It is given pieces no larger, so that our
# count of line ends does not run ahead of it, and an error names the right line.
_PIECE = 8192
_SIGN_OF_BINARY = "\0" * 8


class Lines:
    """Iterates over the lines of a stream, and detects its encoding.

    `head` is the start of the text, for detecting its format. `number` is the last line read.
    The first bytes that are not ASCII decide the `encoding`, so it is final only at the end.
    `errors` is how to decode bad bytes, as in `bytes.decode`. `legacy` are the encodings that are
    considered besides Unicode's.
    """

    def __init__(
        self,
        stream: BinaryIO,
        name: str,
        encoding: str | None = None,
        errors: str = "strict",
        legacy: Sequence[str] = LEGACY,
    ) -> None:
        self.name = name
        self.number = 0
        self._stream, self._errors, self._legacy = stream, errors, legacy
        self._line_ends = 0
        start = self._ahead()
        self.encoding = codec_named(encoding) if encoding else encoding_of(start, name, legacy)
        self._is_settled = bool(encoding) or not is_ascii(start)
        self.head = self._decoded_head(start)
        if _SIGN_OF_BINARY in self.head:
            raise KotokuraError(f"{name} is a binary file, not text. Unpack or convert it first.")
        # If a later part turns out to have another encoding, it is recoded to this one.
        self._text = io.TextIOWrapper(
            stream_of(self._recoded(start, self.encoding)), self.encoding, errors
        )

    @property
    def notes(self) -> list[str]:
        """The encoding, unless it is UTF-8. Ask once the text is read."""
        return encoding_notes(PurePath(self.name).name, self.encoding)

    def _ahead(self) -> bytes:
        return self._stream.read(_HEAD_BYTES) + self._stream.readline(limits.CHARACTERS)

    def _decoded_head(self, start: bytes) -> str:
        try:
            return start.decode(self.encoding, "replace").lstrip("\ufeff")
        except UnicodeError as error:
            raise self._undecodable(error) from error

    def _recoded(self, start: bytes, codec: str) -> Iterator[bytes]:
        """The bytes of the stream in `codec`, even if they turn out to have another encoding."""
        decoder = None
        for chunk in chunks_of(self._stream, start):
            if not self._is_settled and not is_ascii(chunk):
                chunk += self._ahead()
                self.encoding = encoding_of(chunk, self.name, self._legacy)
                self._is_settled = True
            if decoder is None and self.encoding != codec:
                decoder = codecs.getincrementaldecoder(self.encoding)(self._errors)
            for at in range(0, len(chunk), _PIECE):
                piece = chunk[at : at + _PIECE]
                self._line_ends += piece.count(b"\n")
                yield decoder.decode(piece).encode(codec, self._errors) if decoder else piece
        if decoder:
            yield decoder.decode(b"", final=True).encode(codec, self._errors)

    def __iter__(self) -> Iterator[str]:
        try:
            while line := self._text.readline(limits.CHARACTERS + 2):
                self.number += 1
                if len(line) > limits.CHARACTERS + 1:
                    raise self._too_long(self.number)
                yield line.lstrip("\ufeff")
        except UnicodeError as error:
            raise self._undecodable(error) from error

    def characters(self, size: int) -> str:
        """The next `size` characters, for formats such as JSON in which lines do not matter."""
        try:
            text = self._text.read(size)
        except UnicodeError as error:
            raise self._undecodable(error) from error
        self.number += text.count("\n")
        return text

    def block(self, size: int) -> str:
        """Whole lines of at least `size` characters, or all that are left."""
        text = self.characters(size)
        # The length of the last line so far, which is 0 if the text ends with a line end.
        begun = len(text) - text.rfind("\n") - 1
        try:
            rest = self._text.readline(limits.CHARACTERS + 1) if begun else ""
        except UnicodeError as error:
            raise self._undecodable(error) from error
        if begun + len(rest.removesuffix("\n")) > limits.CHARACTERS:
            raise self._too_long(self.number + 1)
        if rest.endswith("\n"):
            self.number += 1
        return text + rest

    def _undecodable(self, error: UnicodeError) -> KotokuraError:
        if isinstance(error, UnicodeDecodeError):
            line_ends = self._line_ends - error.object[error.start :].count(b"\n")
            self.number = max(self.number, line_ends)
        self.number += 1
        return self.error(
            f"this is not {self.encoding} text. The file is cut short or mixes encodings;"
            f" if it has another encoding, name it with {option_name('encoding')}"
        )

    def error(self, cause: str) -> KotokuraError:
        return KotokuraError(f"{self.name}, line {self.number}: {cause}.")

    def _too_long(self, number: int) -> KotokuraError:
        self.number = number
        return self.error(f"the line is over the limit of {limits.CHARACTERS:,} characters")
