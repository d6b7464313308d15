"""Reads word2vec text and binary files, GloVe's text, and tables of vectors."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import PurePath
from typing import BinaryIO

import numpy as np
import polars as pl

from kotokura.etl.reading import limits
from kotokura.etl.reading.decoding import UTF8, codec_named, encoding_notes, encoding_of, is_ascii
from kotokura.etl.reading.lines import Lines
from kotokura.etl.vectors.layout import COUNTS, Layout, layout_of
from kotokura.etl.vectors.settings import ImportSettings
from kotokura.etl.vectors.storing import Floats, Rows
from kotokura.warehouse import KotokuraError, advice
from kotokura.warehouse.errors import counted

_NUMBERS_PER_BLOCK = 4_000_000
# These limit a block in files with few dimensions, or with very long rows.
_ROWS_PER_BLOCK = 100_000
_CHARACTERS_PER_BLOCK = 50_000_000
_BYTES_PER_NUMBER = 4
# Bytes that are not valid text are kept, each as one of these surrogate code points.
_KEEP_BYTES = "surrogateescape"
_KEPT_BYTE = re.compile("[\udc80-\udcff]")


def is_binary(start: bytes) -> bool:
    """Whether a file that starts with these bytes is in word2vec's binary format, not its text."""
    header, _, rest = start.partition(b"\n")
    if not COUNTS.fullmatch(header.decode("latin-1")) or not rest.strip():
        return False
    row = rest.lstrip().partition(b"\n")[0]
    has_control_bytes = re.search(rb"[\x00-\x08\x0e-\x1f]", row) is not None
    ends_like_text = re.search(rb"(?i)[ \t][-+.,0-9a-z]+\s*$", row) is not None
    return has_control_bytes or not ends_like_text


def _check_dimensions(dimensions: int, name: str) -> None:
    if dimensions == 0:
        raise KotokuraError(
            f"{name} is not a vector file: it has no rows of a word and numbers such as 0.5, with"
            " spaces, tabs or commas between them."
        )
    if dimensions > limits.DIMENSIONS:
        raise KotokuraError(
            f"{name} has {dimensions:,} dimensions, over the limit of {limits.DIMENSIONS:,}."
        )


def _check_count(name: str, stated: int, found: int, limit: int | None) -> None:
    """Fewer words than the header states are right only if the reading stopped at `limit`."""
    is_cut_short = found < stated and found != limit
    if is_cut_short or found > stated:
        raise KotokuraError(
            f"{name}: the header says {counted(stated, 'word')}, but the file holds {found:,}."
            " It is cut short or was edited: fetch it again, or correct the header."
        )


class _Keys:
    """Checks a file's keys, a block at a time."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._bytes = self._cut = 0
        self._first_cut = ""

    def checked(self, words: Sequence[str]) -> Sequence[str]:
        joined = "".join(words)
        # The keys stay in memory, to find repeated ones.
        self._bytes += len(joined.encode(errors="replace"))
        if self._bytes > limits.KEY_BYTES:
            raise KotokuraError(
                f"The words of {self._name} are over the limit of {limits.KEY_BYTES:,} bytes"
                f" together. Load the first of them with {advice.option_name('limit')}."
            )
        return list(map(self._noted, words)) if _KEPT_BYTE.search(joined) else words

    def _noted(self, word: str) -> str:
        """The original word2vec cuts long words in the middle of a character."""
        escaped = _escaped(word)
        if escaped != word:
            self._cut += 1
            self._first_cut = self._first_cut or escaped
        return escaped

    def notes(self, encoding: str) -> list[str]:
        notes = encoding_notes(PurePath(self._name).name, encoding)
        if self._cut:
            notes.append(
                f"Kept {counted(self._cut, 'word')} cut inside a character, or not in {encoding},"
                f" with the stray bytes written out: {self._first_cut[-200:]} is the first."
            )
        return notes


def _escaped(text: str) -> str:
    r"""Writes out each byte that was not valid text, as in `\xe3`."""
    return _KEPT_BYTE.sub(lambda byte: f"\\x{ord(byte[0]) & 0xFF:02x}", text)


def read_text(
    stream: BinaryIO, name: str, settings: ImportSettings, notes: list[str]
) -> Iterator[Rows]:
    """Yields blocks of words and their vectors, and adds notes for the user to `notes`."""
    lines = Lines(stream, name, settings.encoding, _KEEP_BYTES)
    rows = (stripped for line in lines if (stripped := line.rstrip(" \t\n")))
    layout = layout_of(lines)
    _check_dimensions(layout.dimensions, lines.name)
    if layout.stated or layout.has_column_names:
        next(rows)
    if layout.has_column_names:
        notes.append(f"Line {lines.number} was read as the names of the columns.")
    found, keys = 0, _Keys(name)
    wanted = islice(rows, settings.limit)
    while block := list(_block(wanted, layout, lines)):
        found += len(block)
        line_numbers, words, values = zip(*block, strict=True)
        yield keys.checked(words), _parse(values, line_numbers, lines)
    if layout.stated:
        _check_count(lines.name, layout.stated, found, settings.limit)
    notes += keys.notes(lines.encoding)


def _block(rows: Iterator[str], layout: Layout, lines: Lines) -> Iterator[tuple[int, str, str]]:
    """The next rows, each as its line number, its key and its numbers."""
    size = 0
    for row in islice(rows, min(_NUMBERS_PER_BLOCK // layout.dimensions, _ROWS_PER_BLOCK)):
        word, values = layout.split(row, lines)
        if len(word) > limits.LABEL:
            raise lines.error(f"the word is over the limit of {limits.LABEL:,} characters")
        yield lines.number, word, values if values.isascii() else _escaped(values)
        size += len(row)
        if size > _CHARACTERS_PER_BLOCK:
            return


def _parse(values: tuple[str, ...], line_numbers: tuple[int, ...], lines: Lines) -> Floats:
    fields = pl.col("row").str.split(" ").explode().cast(pl.Float32, strict=False)
    parsed = pl.LazyFrame({"row": values}).select(fields).collect().to_series()
    if parsed.null_count():
        dimensions = len(parsed) // len(values)
        row, column = divmod(parsed.is_null().arg_true()[0], dimensions)
        lines.number = line_numbers[row]
        raise lines.error(
            f"{values[row].split(' ')[column][:40]} is not a number, so the row has fewer than"
            f" the {dimensions} that belong there"
        )
    return parsed.to_numpy().reshape(len(values), -1)


def read_binary(
    stream: BinaryIO, name: str, settings: ImportSettings, notes: list[str]
) -> Iterator[Rows]:
    """Yields blocks of words and their vectors, and adds notes for the user to `notes`."""
    limit = settings.limit
    encoding = codec_named(settings.encoding) if settings.encoding else None
    stated, dimensions = map(int, stream.readline().split())
    _check_dimensions(dimensions, name)
    found, keys, rest = 0, _Keys(name), b""
    while found != limit and (data := stream.read(_BYTES_PER_NUMBER * _NUMBERS_PER_BLOCK)):
        still_wanted = None if limit is None else limit - found
        words, vectors, rest = _records(rest + data, dimensions, still_wanted)
        if not words:
            break
        found += len(words)
        if not encoding:
            encoding = _encoding_of_words(words, name)
        yield keys.checked(_decoded(words, encoding or UTF8, name)), vectors
    _check_count(name, stated, found, limit)
    if found != limit and rest.strip():
        raise KotokuraError(f"{name} has {counted(len(rest), 'stray byte')} after its last word.")
    notes += keys.notes(encoding or UTF8)


def _records(data: bytes, dimensions: int, most: int | None) -> tuple[list[bytes], Floats, bytes]:
    """The words and vectors of the whole records at the start of `data`, and the bytes after them.

    A record is a word, a space and the vector's bytes. A line break may stand between records.
    """
    vector_bytes = _BYTES_PER_NUMBER * dimensions
    record = re.compile(rb"\n?([^ ]{1,%d}) (.{%d})" % (limits.LABEL, vector_bytes), re.S)
    words: list[bytes] = []
    vectors, end = [], 0
    while len(words) != most and (match := record.match(data, end)):
        words.append(match[1])
        vectors.append(match[2])
        end = match.end()
    matrix = np.frombuffer(b"".join(vectors), "<f4").reshape(-1, dimensions)
    return words, matrix, data[end:]


def _encoding_of_words(words: list[bytes], name: str) -> str | None:
    """None if they are all ASCII, which says nothing about the words that follow."""
    joined = b" ".join(words)
    return None if is_ascii(joined) else encoding_of(joined + b"\n", name)


def _decoded(words: list[bytes], encoding: str, name: str) -> list[str]:
    try:
        return [word.decode(encoding, _KEEP_BYTES) for word in words]
    except UnicodeError as error:
        raise KotokuraError(
            f"The words of {name} are not {encoding} text. Name their encoding with"
            f" {advice.option_name('encoding')}."
        ) from error
