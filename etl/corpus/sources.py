"""Where a corpus comes from: files, folders, URLs or Wikipedia."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from dataclasses import replace as changed
from pathlib import Path, PurePosixPath
from typing import BinaryIO
from urllib.parse import urlsplit

from kotokura.etl.corpus import wikipedia
from kotokura.etl.reading.downloads import Download
from kotokura.etl.reading.files import files_in
from kotokura.etl.reading.requesting import Client, DownloadError, public
from kotokura.etl.reading.streams import stream_of
from kotokura.etl.running.progress import Progress, silent
from kotokura.warehouse import Source
from kotokura.warehouse.reuse import StoredSource

WIKIPEDIA = "wikipedia"
_QUERY_HASH = re.compile(r" [0-9a-f]{64}$")


@dataclass(frozen=True)
class Location:
    """One file or download. `size` is in bytes as stored, and 0 if the server does not say.

    With neither a path nor a `download`, it stands for what is stored, and cannot be opened.
    """

    source: Source
    size: int = 0
    download: Download | None = None
    redirected_to: str = ""
    note: str = ""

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
            assert self.download, "a stored download is only compared, never read"
            with closing(self.download):
                yield stream_of(self.download.chunks())

    def close(self) -> None:
        if self.download:
            self.download.close()


def locate(
    sources: Sequence[str | Path],
    language: str = "ja",
    stored: Sequence[StoredSource] = (),
    progress: Progress = silent,
) -> list[Location]:
    """The files in the order of reading. Use them inside `closed_after`.

    `stored` are the downloads of a corpus that will not be replaced. They stand in for a server
    that does not answer, and for a newer edition of Wikipedia.
    """
    found: dict[object, list[Location]] = {}
    with ExitStack() as on_failure:
        for source in dict.fromkeys(sources):
            address = wikipedia.address() if source == WIKIPEDIA else str(source)
            if not address.lower().startswith(("http://", "https://")):
                found |= {each.source.path: [each] for each in _local(Path(address))}
                continue
            if address in found:
                continue
            if source == WIKIPEDIA:
                locations = _wikipedia(address, language, list(stored), progress)
            else:
                locations = [_url(address, list(stored), progress)]
            on_failure.callback(locations[0].close)
            if found:
                # Only the first response stays open, since servers allow few connections.
                locations[0].close()
            found[address] = locations
        on_failure.pop_all()
    return [location for locations in found.values() for location in locations]


@contextmanager
def closed_after(locations: list[Location]) -> Iterator[None]:
    """Ends a download that was started and never read, as when the stored corpus is reused."""
    try:
        yield
    finally:
        for location in locations:
            location.close()


def _local(named: Path) -> Iterator[Location]:
    for path in files_in([named]):
        read = Source.of(path)
        label = path.relative_to(named.expanduser().parent).as_posix()
        yield Location(Source(label, read.digest, read.path), path.stat().st_size)


def _url(url: str, stored: list[StoredSource], progress: Progress) -> Location:
    held = _stored_from(url, stored)
    try:
        return _remote(Download(Client(progress, may_retry=held is None), url))
    except DownloadError as error:
        if held is None:
            raise
        doubt = f"its download was not checked for changes: {error.reason}"
        return Location(changed(_as_asked_now(url, held), doubt=doubt))


def _wikipedia(
    url: str, language: str, stored: list[StoredSource], progress: Progress
) -> list[Location]:
    name, held = _stored_wikipedia(url, language, stored)
    try:
        newest = wikipedia.newest(Client(progress, may_retry=not held), url, language)
        first, *others = map(_remote, newest.files)
    except DownloadError as error:
        if not held:
            raise
        doubt = f"it is from {name}, and a newer edition was not looked for: {error.reason}"
    else:
        locations = [changed(first, note=newest.note), *others]
        digests = [each.source.digest for each in locations]
        if not held or digests == [each.digest for each in held]:
            return locations
        first.close()
        offered = "other files for it" if newest.name == name else newest.name
        doubt = f"it is from {name}, and the server now has {offered}"
    return [Location(changed(each, doubt=doubt)) for each in held]


def _stored_wikipedia(
    url: str, language: str, stored: list[StoredSource]
) -> tuple[str, list[Source]]:
    """The stored edition's name and files. A URL of one file asks for that file and no other."""
    if file := _stored_from(url, stored):
        return wikipedia.file_edition(file), [_as_asked_now(url, file)]
    if wikipedia.names_one_file(url):
        return "", []
    name, files = wikipedia.stored_edition(stored, language)
    return name, [Source(each.label, each.digest) for each in files]


def _remote(download: Download) -> Location:
    """A file with a published digest is not requested until it is read."""
    label = public(download.url)
    if download.sha256:
        return Location(Source(label, download.sha256), download=download)
    heading = download.start()
    source = _source(download.url, f"{label} {heading.edition} {heading.size}")
    source = changed(source, is_vague=not heading.edition)
    return Location(source, heading.size, download, heading.redirected_to)


def _source(url: str, without_query: str) -> Source:
    digest = without_query
    if query := urlsplit(url).query:
        # The query chooses the content, but may hold a token, so only its hash is kept.
        digest += f" {hashlib.sha256(query.encode()).hexdigest()}"
    return Source(public(url), digest, vaguer_digest=without_query)


def _as_asked_now(url: str, stored: StoredSource) -> Source:
    """The source that the URL would be if its file had not changed. Another query is another."""
    return _source(url, _QUERY_HASH.sub("", stored.digest))


def _stored_from(url: str, stored: list[StoredSource]) -> StoredSource | None:
    """The stored download of that address. Of several, the one with the same query."""
    label = public(url)
    same_path = [each for each in stored if each.label == label]
    same_query = [each for each in same_path if _as_asked_now(url, each).digest == each.digest]
    return next(iter(same_query or same_path), None)
