"""Reads word2vec text and binary files, and GloVe's text without a header."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import BinaryIO

import numpy as np
import polars as pl

from kotokura.etl import limits
from kotokura.etl.lines import Lines
from kotokura.etl.vectors.storing import Floats, Rows
from kotokura.warehouse import KotokuraError

_NUMBERS_PER_BLOCK = 4_000_000
# For files with few dimensions, or with very long rows.
_ROWS_PER_BLOCK = 100_000
_CHARACTERS_PER_BLOCK = 50_000_000
_NUMBER = re.compile(r"[-+]?(?:(?:\d++\.?\d*+|\.\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)", re.I | re.A)
_HEADER = re.compile(r"\s*([0-9]{1,18})[ \t]+([0-9]{1,18})\s*", re.A)


def is_binary(start: bytes) -> bool:
    """A header, then bytes that no text has, or no row of numbers where the first should be."""
    header, _, rest = start.partition(b"\n")
    if not _HEADER.fullmatch(header.decode("latin-1")) or not rest.strip():
        return False
    row = rest.lstrip().partition(b"\n")[0]
    has_controls = re.search(rb"[\x00-\x08\x0e-\x1f]", row)
    return bool(has_controls or not re.search(rb"(?i)[ \t][-+.,0-9a-z]+\s*$", row))


def _check_dimensions(dimensions: int, name: str) -> None:
    if dimensions == 0:
        raise KotokuraError(f"{name} is not a vector file: it has no rows of a word and numbers.")
    if dimensions > limits.DIMENSIONS:
        raise KotokuraError(
            f"{name} has {dimensions:,} dimensions, over the limit of {limits.DIMENSIONS:,}."
        )


def _wrong_count(name: str, stated: int, found: int) -> KotokuraError:
    return KotokuraError(
        f"{name}: the header says {stated:,} words, but the file holds {found:,}."
        " It is cut short or was edited: fetch it again, or correct the header."
    )


def _count_keys(name: str, before: int, words: Sequence[str]) -> int:
    """The bytes of all keys so far. They stay in memory, to find those that come again."""
    total = before + len("".join(words).encode(errors="replace"))
    if total > limits.KEY_BYTES:
        raise KotokuraError(
            f"The words of {name} are over the limit of {limits.KEY_BYTES:,} bytes together."
            " Load the first of them with --limit."
        )
    return total


def read_text(lines: Lines, limit: int | None) -> Iterator[Rows]:
    rows = (stripped for line in lines if (stripped := line.rstrip(" \t\n")))
    head = lines.head.lstrip().splitlines()[:50]
    header = _HEADER.fullmatch(head[0]) if head else None
    if header:
        next(rows)
    counted = Counter(map(_trailing_numbers, head)).most_common(1) or [(0, 0)]
    dimensions = int(header[2]) if header else counted[0][0]
    _check_dimensions(dimensions, lines.name)
    found = key_bytes = 0
    wanted = islice(rows, limit)
    while block := list(_block(wanted, dimensions, lines)):
        found += len(block)
        numbers, words, values = zip(*block, strict=True)
        key_bytes = _count_keys(lines.name, key_bytes, words)
        yield words, _parse(values, numbers, lines)
    if header and found != int(header[1]) and (found != limit or found > int(header[1])):
        raise _wrong_count(lines.name, int(header[1]), found)


def _block(rows: Iterator[str], dimensions: int, lines: Lines) -> Iterator[tuple[int, str, str]]:
    """The next rows, each as its line number, its key and its numbers."""
    size = 0
    for row in islice(rows, min(_NUMBERS_PER_BLOCK // dimensions, _ROWS_PER_BLOCK)):
        word, values = _split(row, dimensions, lines)
        if len(word) > limits.LABEL:
            raise lines.error(f"the word is over the limit of {limits.LABEL:,} characters")
        yield lines.number, word, values
        size += len(row)
        if size > _CHARACTERS_PER_BLOCK:
            return


def _fields(row: str) -> list[str]:
    # Not `split()`, which would also cut a key at U+00A0 or U+3000.
    return re.split(r"[ \t]+", row.strip(" \t\r"))


def _trailing_numbers(row: str) -> int:
    fields = _fields(row)[:0:-1]
    return next((at for at, each in enumerate(fields) if not _NUMBER.fullmatch(each)), len(fields))


def _split(row: str, dimensions: int, lines: Lines) -> tuple[str, str]:
    """The key, which may hold spaces, and the numbers with one space between each two."""
    if row.count(" ") == dimensions and "\t" not in row and "  " not in row and row[0] != " ":
        word, _, values = row.partition(" ")
        return word, values
    fields = _fields(row)
    key, numbers = fields[:-dimensions], _trailing_numbers(row)
    # "Apollo 11" is a key, but a number with a point or a sign is a value too many.
    if numbers < dimensions or (numbers > dimensions and not (key[-1].isdigit() and "." in row)):
        raise lines.error(f"{numbers} numbers follow the word, where {dimensions} belong")
    return " ".join(key), " ".join(fields[-dimensions:])


def _parse(values: tuple[str, ...], numbers: tuple[int, ...], lines: Lines) -> Floats:
    fields = pl.col("row").str.split(" ").explode().cast(pl.Float32, strict=False)
    parsed = pl.LazyFrame({"row": values}).select(fields).collect().to_series()
    if parsed.null_count():
        dimensions = len(parsed) // len(values)
        row, column = divmod(parsed.is_null().arg_true()[0], dimensions)
        lines.number = numbers[row]
        raise lines.error(
            f"{values[row].split(' ')[column][:40]} is not a number, so the row has fewer than"
            f" the {dimensions} that belong there"
        )
    return parsed.to_numpy().reshape(len(values), -1)


def read_binary(stream: BinaryIO, name: str, limit: int | None, encoding: str) -> Iterator[Rows]:
    stated, dimensions = map(int, stream.readline().split())
    _check_dimensions(dimensions, name)
    record = re.compile(rb"\n?([^ ]{1,%d}) (.{%d})" % (limits.LABEL, 4 * dimensions), re.S)
    found, key_bytes, rest = 0, 0, b""
    while found != limit and (data := stream.read(4 * _NUMBERS_PER_BLOCK)):
        rest += data
        words, vectors, at = [], [], 0
        while found != limit and (match := record.match(rest, at)):
            # The original word2vec cuts long words in the middle of a character.
            words.append(match[1].decode(encoding, "backslashreplace"))
            vectors.append(match[2])
            found, at = found + 1, match.end()
        rest = rest[at:]
        if not words:
            break
        key_bytes = _count_keys(name, key_bytes, words)
        yield words, np.frombuffer(b"".join(vectors), "<f4").reshape(-1, dimensions)
    if found > stated or (found != limit and found != stated):
        raise _wrong_count(name, stated, found)
    if found != limit and rest.strip():
        raise KotokuraError(f"{name} has {len(rest):,} stray bytes after its {found:,} words.")
