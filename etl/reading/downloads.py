"""Reads one file from a server, and resumes where a connection broke."""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Iterator
from http import HTTPStatus
from typing import TYPE_CHECKING, NamedTuple, Self

from kotokura.etl.reading.requesting import Client, DownloadError, public

if TYPE_CHECKING:
    from requests import Response

_CHUNK_BYTES = 1 << 16


class Heading(NamedTuple):
    """What a response says about the whole file. `size` is 0 if the server does not say.

    `edition` is its ETag or date. `can_resume` if that tells apart any two versions of the file.
    """

    edition: str | None
    size: int
    encoding: str
    can_resume: bool
    is_web_page: bool
    redirected_to: str

    @classmethod
    def of(cls, response: Response) -> Self:
        headers = response.headers
        edition = headers.get("ETag") or headers.get("Last-Modified")
        length = headers.get("Content-Length", "").strip()
        size = int(length) if length.isdecimal() else 0
        encoding = headers.get("Content-Encoding", "identity").lower()
        # A file that was written within this second may change again and keep its date.
        is_weak = not edition or edition.startswith("W/") or edition == headers.get("Date")
        return cls(
            edition,
            size,
            encoding,
            can_resume=size > 0 and encoding == "identity" and not is_weak,
            is_web_page=headers.get("Content-Type", "").startswith("text/html"),
            redirected_to=public(response.url) if response.history else "",
        )


class Download:
    """A file that is read once. Nothing is requested before `start` or `chunks`.

    `sha256` is the file's published digest, which is checked if the file is read to its end.
    """

    def __init__(self, client: Client, url: str, sha256: str | None = None) -> None:
        self.url, self.sha256 = url, sha256
        self.heading: Heading | None = None
        self._client = client
        self._response: Response | None = None
        self._position = 0
        self._digest = hashlib.sha256()

    def start(self) -> Heading:
        """Request the file. `chunks` reads that same response, unless it is closed before."""
        if self._response is None or self.heading is None:
            self._response = self._client.get(self.url)
            self.heading = Heading.of(self._response)
        if self.heading.encoding == "br":
            self.close()
            raise DownloadError(
                f"the file {public(self.url)} comes packed as br", "Download the file and name it."
            )
        return self.heading

    def close(self) -> None:
        if self._response is not None:
            self._response.close()
            self._response = None

    def chunks(self) -> Iterator[bytes]:
        """The bytes, still compressed, so that the reader's limit on expansion applies."""
        heading = self.start()
        chunks = self._resuming(heading)
        return _as_gzip(chunks) if heading.encoding == "deflate" else chunks

    def _resuming(self, heading: Heading) -> Iterator[bytes]:
        from urllib3.exceptions import HTTPError

        shown = public(self.url)
        may_ask_for_rest = heading.can_resume
        while True:
            try:
                response = self._response or self._ask_again(heading, may_ask_for_rest)
                if self._fits(response, heading):
                    yield from self._new_chunks(response, heading)
                    if heading.encoding != "identity" or self._position >= heading.size:
                        break
                else:
                    may_ask_for_rest = False
            except HTTPError:
                pass  # The connection broke, or was silent for too long.
            self.close()
            self._client.wait_or_raise(
                DownloadError(f"the download of {shown} was cut short", "Run the command again.")
            )
        if self.sha256 and self._digest.hexdigest() != self.sha256:
            raise DownloadError(
                f"the download of {shown} does not have its published SHA-256 digest",
                "Run the command again. If that fails too, the server's copy is damaged.",
            )

    def _ask_again(self, heading: Heading, only_rest: bool) -> Response:
        rest = {"Range": f"bytes={self._position}-", "If-Range": str(heading.edition)}
        self._response = self._client.get(self.url, rest if only_rest else None)
        return self._response

    def _fits(self, response: Response, heading: Heading) -> bool:
        """Whether it is the whole file or the part that we lack. Another version is an error."""
        now = Heading.of(response)
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            if (now.edition, now.encoding) != (heading.edition, heading.encoding):
                raise self._changed()
            if now.size and heading.size and now.size != heading.size:
                raise self._changed()
            return True
        # Some servers obey Range and ignore If-Range, so the part must name its edition too.
        span = response.headers.get("Content-Range", "")
        return (
            (now.edition, now.encoding) == (heading.edition, heading.encoding)
            and span.startswith(f"bytes {self._position}-")
            and span.endswith(f"/{heading.size}")
        )

    def _new_chunks(self, response: Response, heading: Heading) -> Iterator[bytes]:
        chunks = response.raw.stream(_CHUNK_BYTES, decode_content=heading.encoding == "deflate")
        is_whole = response.status_code != HTTPStatus.PARTIAL_CONTENT
        for chunk in self._after_known_start(chunks) if is_whole else chunks:
            if chunk:
                self._position += len(chunk)
                self._digest.update(chunk)
                self._client.note_success()
                yield chunk

    def _after_known_start(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """Skips what was read before, which must be the same bytes again."""
        digest, left, rest = hashlib.sha256(), self._position, b""
        while left and (chunk := next(chunks, None)) is not None:
            known, rest = chunk[:left], chunk[left:]
            digest.update(known)
            left -= len(known)
        if digest.digest() != self._digest.digest():
            raise self._changed()
        yield rest
        yield from chunks

    def _changed(self) -> DownloadError:
        return DownloadError(
            f"the file {public(self.url)} changed during the download", "Run the command again."
        )


def _as_gzip(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Compresses decoded deflate data again, as gzip.

    Deflate has no signature by which it could be detected. As gzip, it is decompressed like any
    other file, and the limit on expansion applies to it.
    """
    packer = zlib.compressobj(wbits=16 + zlib.MAX_WBITS)  # Adding 16 selects gzip.
    yield from map(packer.compress, chunks)
    yield packer.flush()
