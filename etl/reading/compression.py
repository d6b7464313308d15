"""Tells compression from the first bytes, and undoes it within the limit on expansion."""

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
# Compressed data is judged by this many bytes at its start. Less may hold as much as they may.
_SAMPLE = 100_000
_CHUNK = 1 << 18
# A server may compress a compressed file once more.
_LAYERS = 2

_Unpacker = Callable[[BinaryIO], Iterator[bytes]]


def _gzip(stream: BinaryIO) -> Iterator[bytes]:
    return chunks_of(cast(BinaryIO, gzip.open(stream)))


def _streams(new_decompressor: Callable[[], Any], stream: BinaryIO) -> Iterator[bytes]:
    """`bz2.open` and `lzma.open` take a damaged later stream for the end of the file."""
    decompressor = None
    for data in chunks_of(stream):
        # Zeros may pad the end of a stream.
        while decompressor or (data := data.lstrip(b"\0")):
            decompressor = decompressor or new_decompressor()
            yield decompressor.decompress(data, _CHUNK)
            data = b""
            if decompressor.eof:
                data, decompressor = decompressor.unused_data, None
            elif decompressor.needs_input:
                break
    if decompressor:
        raise EOFError


_SIGNATURES: dict[bytes, _Unpacker] = {
    rb"\x1f\x8b\x08": _gzip,
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": partial(_streams, bz2.BZ2Decompressor),
    rb"\xfd7zXZ\0": partial(_streams, lzma.LZMADecompressor),
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": partial(_streams, zstd.ZstdDecompressor),
}


def _unpacker(start: bytes) -> _Unpacker | None:
    return next((each for sign, each in _SIGNATURES.items() if re.match(sign, start)), None)


def decompressed(raw: BinaryIO, name: str) -> BinaryIO:
    """The content, whatever the name's suffix. It cannot seek if it was compressed."""
    start, raw = peek(raw, 10)
    if not _unpacker(start):
        return raw
    sample, raw = peek(raw, _SAMPLE)
    # The sample ends anywhere. Real damage is reported when the file is read.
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
        start, stream = peek(stream, 10)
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
    """Names the file in whatever goes wrong with its bytes."""
    try:
        yield
    except EOFError as error:
        raise KotokuraError(f"{name} is cut short. Download or copy it again.") from error
    except _DAMAGE as error:
        raise KotokuraError(f"{name} is damaged or cannot be read: {error}") from error
