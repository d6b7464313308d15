"""Looking ahead in streams that cannot seek, such as downloads and the members of archives."""

import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, cast

_CHUNK_BYTES = 1 << 16


class Chunks(io.RawIOBase):
    """A stream of the bytes that an iterator gives. Nothing is asked for before it is needed."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._chunk = io.BytesIO()
        self._before_chunk = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._before_chunk + self._chunk.tell()

    def readinto(self, buffer: Any) -> int:
        if size := self._chunk.readinto(buffer):
            return size
        self._before_chunk = self.tell()
        self._chunk = io.BytesIO(next(self._chunks, b""))
        return self._chunk.readinto(buffer)


def stream_of(chunks: Iterator[bytes]) -> BinaryIO:
    return cast(BinaryIO, io.BufferedReader(Chunks(chunks)))


def chunks_of(stream: BinaryIO, start: bytes = b"") -> Iterator[bytes]:
    """`start`, then the rest of the stream as it arrives."""
    yield start
    read = getattr(stream, "read1", stream.read)
    while chunk := read(_CHUNK_BYTES):
        yield chunk


def peek(stream: BinaryIO, size: int) -> tuple[bytes, BinaryIO]:
    """The first bytes, and a stream that still starts with them. Use it in place of `stream`."""
    start = stream.read(size)
    if stream.seekable():
        stream.seek(-len(start), io.SEEK_CUR)
        return start, stream
    return start, stream_of(chunks_of(stream, start))


@contextmanager
def seekable(stream: BinaryIO) -> Iterator[BinaryIO]:
    """The stream itself if it can seek, else a temporary copy on disk."""
    if stream.seekable():
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield cast(BinaryIO, copy)
