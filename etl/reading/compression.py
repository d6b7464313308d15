"""Detects compression from the first bytes, and decompresses within the limit on expansion."""

import bz2
import gzip
import io
import lzma
import re
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, BinaryIO, cast

from kotokura.etl.reading import limits
from kotokura.etl.reading.streams import chunks_of, peek, stream_of
from kotokura.warehouse import KotokuraError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_DAMAGE = (
    OSError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    zipfile.BadZipFile,
    tarfile.TarError,
)
# The expansion of this many bytes is checked before reading starts. A smaller file may unpack to
# as much as a file of this size.
_SAMPLE = 100_000
_LONGEST_SIGNATURE = 10
_CHUNK = 1 << 18
# A server may compress a compressed file once more.
_LAYERS = 2

_Unpacker = Callable[[BinaryIO], Iterator[bytes]]


def _gzip(stream: BinaryIO) -> Iterator[bytes]:
    return chunks_of(cast(BinaryIO, gzip.open(stream)))


def _streams(new_decompressor: Callable[[], Any], stream: BinaryIO) -> Iterator[bytes]:
    """Decompresses streams that follow each other in one file.

    `bz2.open` and `lzma.open` would mistake a damaged later stream for the end of the file.
    """
    decompressor = None
    for data in chunks_of(stream):
        while True:
            if decompressor is None:
                # Zeros may pad the end of a stream.
                data = data.lstrip(b"\0")
                if not data:
                    break
                decompressor = new_decompressor()
            yield decompressor.decompress(data, _CHUNK)
            data = b""
            if decompressor.eof:
                data = decompressor.unused_data
                decompressor = None
            elif decompressor.needs_input:
                break
    if decompressor is not None:
        raise EOFError


_SIGNATURES: dict[bytes, _Unpacker] = {
    rb"\x1f\x8b\x08": _gzip,
    # The header, then the start of a block or the end of an empty stream.
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": partial(_streams, bz2.BZ2Decompressor),
    rb"\xfd7zXZ\0": partial(_streams, lzma.LZMADecompressor),
    # A frame of data, or a skippable frame.
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": partial(_streams, zstd.ZstdDecompressor),
}


def _unpacker(start: bytes) -> _Unpacker | None:
    for signature, unpacker in _SIGNATURES.items():
        if re.match(signature, start):
            return unpacker
    return None


def decompressed(raw: BinaryIO, name: str) -> BinaryIO:
    """The content, whatever the name's suffix. It cannot seek if it was compressed."""
    start, raw = peek(raw, _LONGEST_SIGNATURE)
    if not _unpacker(start):
        return raw
    sample, raw = peek(raw, _SAMPLE)
    # This only checks the expansion. The sample is cut off, so errors are expected here. Real
    # damage is reported when the file is read.
    with suppress(EOFError, *_DAMAGE):
        for _ in _unpacked(io.BytesIO(sample), name):
            pass
    return stream_of(_unpacked(raw, name))


def _unpacked(raw: BinaryIO, name: str) -> Iterator[bytes]:
    packed = unpacked = 0

    def counted() -> Iterator[bytes]:
        nonlocal packed
        for chunk in chunks_of(raw):
            packed += len(chunk)
            yield chunk

    stream = stream_of(counted())
    for _ in range(_LAYERS):
        start, stream = peek(stream, _LONGEST_SIGNATURE)
        if unpack := _unpacker(start):
            stream = stream_of(unpack(stream))
    for chunk in chunks_of(stream):
        unpacked += len(chunk)
        check_expansion(name, packed, unpacked)
        yield chunk


def largest_unpacked(packed: int) -> int:
    """How many bytes a compressed file of that size may hold."""
    return limits.EXPANSION * max(packed, _SAMPLE)


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > largest_unpacked(packed):
        raise KotokuraError(
            f"{name} unpacks to over the limit of {limits.EXPANSION:,} times its size, so it is"
            " nearly all repeats. If that is intended, save it as uncompressed text."
        )


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turns errors of reading and decompressing into messages that name the file."""
    try:
        yield
    except EOFError as error:
        raise KotokuraError(f"{name} is cut short. Download or copy it again.") from error
    except _DAMAGE as error:
        raise KotokuraError(f"{name} is damaged or cannot be read: {error}") from error
