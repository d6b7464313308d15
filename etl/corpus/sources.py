"""Where a corpus comes from: files, folders, URLs or the Wikipedia dump."""

import hashlib
import io
import os
import string
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO
from urllib.parse import quote, urlsplit

from kotokura.etl.reading.files import files_in
from kotokura.etl.reading.streams import stream_of
from kotokura.warehouse import KotokuraError, Source

WIKIPEDIA = "wikipedia"
_DUMP = "https://dumps.wikimedia.org/jawiki/latest/jawiki-latest-pages-articles.xml.bz2"


@dataclass(frozen=True)
class Location:
    """One file or download. `size` is in bytes as stored, and 0 if the server does not say."""

    source: Source
    size: int
    url: str | None = None
    redirected_to: str = ""

    @property
    def name(self) -> str:
        """The name whose suffix shows the format: the redirect's target, if that has a suffix."""
        suffix = PurePosixPath(urlsplit(self.redirected_to).path).suffix
        # The end of a version, as in v1.2, is not a suffix.
        has_suffix = suffix[1:2].isalpha()
        return self.redirected_to if has_suffix else self.source.label

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        if self.source.path:
            with self.source.path.open("rb") as file:
                yield file
        else:
            with _download(str(self.url)) as response:
                # We decompress the response ourselves, so that the limit on expansion applies.
                response.raw.decode_content = False
                response.raw.auto_close = False
                if response.headers.get("Content-Encoding", "").lower() == "deflate":
                    yield stream_of(_as_gzip(response.raw.stream(decode_content=True)))
                else:
                    yield io.BufferedReader(response.raw)


def _as_gzip(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Compresses decoded deflate data again, as gzip.

    Deflate has no signature by which it could be detected. As gzip, it is decompressed like any
    other file, and the limit on expansion applies to it.
    """
    packer = zlib.compressobj(wbits=16 + zlib.MAX_WBITS)  # Adding 16 selects gzip.
    yield from map(packer.compress, chunks)
    yield packer.flush()


def locate(sources: Sequence[str | Path], language: str = "ja") -> list[Location]:
    found: dict[object, Location] = {}
    for source in sources:
        if source == WIKIPEDIA:
            source = os.environ.get("KOTOKURA_WIKIPEDIA_URL", _DUMP)
        if str(source).lower().startswith(("http://", "https://")):
            found[source] = _remote(str(source))
            continue
        for path in files_in([Path(source)]):
            read = Source.of(path)
            label = path.relative_to(Path(source).expanduser().parent).as_posix()
            found[read.path] = Location(Source(label, read.digest, read.path), path.stat().st_size)
    return list(found.values())


def _remote(url: str) -> Location:
    with _download(url) as response:
        size = int(response.headers.get("Content-Length", 0))
        edition = response.headers.get("ETag") or response.headers.get("Last-Modified")
        redirected_to = _public(response.url) if response.history else ""
    without_query = f"{_public(url)} {edition} {size}"
    digest = without_query
    if query := urlsplit(url).query:
        # The query chooses the content, but may hold a token, so only its hash is kept.
        digest += f" {hashlib.sha256(query.encode()).hexdigest()}"
    source = Source(_public(url), digest, is_vague=not edition, vaguer_digest=without_query)
    return Location(source, size, url, redirected_to)


def _public(url: str) -> str:
    """The URL without password or query. A warehouse may be shared, so it must hold no secret."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


@contextmanager
def _download(url: str) -> Iterator[Any]:
    import requests
    import urllib3

    # Wikimedia refuses clients that do not say what they are.
    contact = os.environ.get("KOTOKURA_CONTACT", "reads one corpus file")
    # A header is printable ASCII, so anything else is written as in a URL.
    contact = quote(os.fsencode(contact.strip()), safe=string.punctuation + " ")
    agent = f"kotokura/{version('kotokura')} (word vector research; {contact})"
    headers = {"User-Agent": agent, "Accept-Encoding": "identity"}
    try:
        with requests.get(url, headers=headers, stream=True, timeout=60) as response:
            if not response.ok:
                raise KotokuraError(
                    f"{_public(url)} answers {response.status_code} {response.reason}."
                )
            if response.headers.get("Content-Encoding") == "br":
                raise KotokuraError(
                    f"{_public(url)} comes packed as br. Download the file and name it."
                )
            yield response
    except requests.RequestException as error:
        raise KotokuraError(
            f"Cannot reach {_public(url)} ({type(error).__name__}). Check the address and the"
            " network, or download the file and name it instead."
        ) from error
    except urllib3.exceptions.HTTPError as error:
        raise KotokuraError(
            f"The download of {_public(url)} was cut short. Run the command again."
        ) from error
