"""Finds the newest edition of a Wikipedia on dumps.wikimedia.org or a mirror of it."""

import os
import re
from contextlib import closing
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import urlsplit

from kotokura.etl.reading import compression
from kotokura.etl.reading.downloads import Download
from kotokura.etl.reading.requesting import WIKIMEDIA_HOST, Client, DownloadError, public
from kotokura.etl.reading.streams import stream_of
from kotokura.warehouse.errors import WARNING
from kotokura.warehouse.reuse import StoredSource

_EXPORTS = "other/mediawiki_content_current"
_MONTH = r"\d{4}-\d\d-01"
_SHA256 = r"[0-9a-fA-F]{64}"
# A line as sha256sum writes it. Only the file's name is used, so no line leads out of the folder.
_SUM = re.compile(rf"(?P<digest>{_SHA256}) [ *]?(\S*/)?(?P<name>[^\s/]+)")
# A shard holds the pages from one id to another (p1p500), or revisions of one page (p7r80r90).
_SHARD = re.compile(rf"\w+-{_MONTH}-p(?P<page>\d+)(p\d+|r(?P<revision>\d+)r\d+)[\w-]*\.xml\.bz2")
_FILE_SUFFIXES = (".xml", ".json", ".jsonl", ".txt", ".zip", *compression.SUFFIXES)
# What a server answers for a folder that it does not list.
_UNLISTED = (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)
_MONTHS_TRIED_UNLISTED = 4
_LARGEST_LIST = 1 << 20  # In bytes. A real one has a few thousand.


class Edition(NamedTuple):
    """`files` are in the order of their pages. `note` tells the user which edition was read."""

    name: str
    files: list[Download]
    note: str = ""


def address() -> str:
    """The root of Wikimedia's downloads or of a mirror, or the URL or path of one dump file."""
    return os.environ.get("KOTOKURA_WIKIPEDIA_URL") or f"https://{WIKIMEDIA_HOST}/"


def names_one_file(url: str) -> bool:
    parts = urlsplit(url)
    return bool(parts.query) or parts.path.lower().endswith(_FILE_SUFFIXES)


def newest(client: Client, url: str, language: str) -> Edition:
    if file := _one_file(client, url):
        return Edition("another version of it", [file])
    root, wiki = url.rstrip("/"), f"{language}wiki"
    exports = f"{root}/{_EXPORTS}/{wiki}"
    for month in _months(client, exports):
        if shards := _shards(client, f"{exports}/{month}/xml/bzip2"):
            name = _export_name(wiki, month)
            return Edition(name, shards, f"Wikipedia: {name}.")
    return _legacy(client, root, wiki)


def stored_edition(stored: list[StoredSource], language: str) -> tuple[str, list[StoredSource]]:
    """The name and the files of the edition among `stored`, whichever server it came from."""
    wiki = f"{language}wiki"
    # A shard that the user named by its URL has no published digest, and is not a whole edition.
    shards = [each for each in stored if re.fullmatch(_SHA256, each.digest)]
    months = [re.search(rf"/{wiki}-({_MONTH})-[^/]+$", each.label) for each in shards]
    if month := next(filter(None, months), None):
        return _export_name(wiki, month[1]), shards
    for each in stored:
        if re.search(rf"/{wiki}-\w+-pages-articles(-multistream)?\.xml\.bz2$", each.label):
            return f"the legacy {wiki} dump as it was on {each.day}", [each]
    return "", []


def file_edition(stored: StoredSource) -> str:
    return f"{PurePosixPath(stored.label).name} as it was on {stored.day}"


def _export_name(wiki: str, month: str) -> str:
    return f"the {wiki} export of {month}"


def _one_file(client: Client, url: str) -> Download | None:
    """None if the URL is a mirror's root. If its form does not tell, the server's answer does."""
    file = Download(client, url)
    if names_one_file(url):
        return file
    if urlsplit(url).path[-1:] in ("", "/"):
        return None
    try:
        heading = file.start()
    except DownloadError as error:
        if error.status in _UNLISTED:
            return None
        raise
    if heading.is_web_page:
        file.close()
        return None
    return file


def _months(client: Client, exports: str) -> list[str]:
    """The newest comes first. If the server lists none, the last few are tried."""
    listing = _text(client, f"{exports}/", missing=_UNLISTED)
    if listed := set(re.findall(rf"""href=["'][^"']*?({_MONTH})/?["']""", listing)):
        return sorted(listed, reverse=True)
    months = [datetime.now(UTC).date().replace(day=1)]
    while len(months) < _MONTHS_TRIED_UNLISTED:
        months.append((months[-1] - timedelta(days=1)).replace(day=1))
    return [month.isoformat() for month in months]


def _shards(client: Client, folder: str) -> list[Download]:
    """Empty unless the month is complete: its SHA256SUMS is there, and can be read in full."""
    sums = _text(client, f"{folder}/SHA256SUMS", missing=(HTTPStatus.NOT_FOUND,))
    ends_in_mid_line = not sums.endswith(("\n", ".xml.bz2"))
    if ends_in_mid_line:
        return []
    shards = {}
    for line in filter(None, map(str.strip, sums.splitlines())):
        listed = _SUM.fullmatch(line)
        if not listed:
            return []
        if shard := _SHARD.fullmatch(listed["name"]):
            place = int(shard["page"]), int(shard["revision"] or 0)
            shards[place] = Download(client, f"{folder}/{shard[0]}", listed["digest"].lower())
        elif re.match(rf"\w+-{_MONTH}", listed["name"]):
            return []  # It may hold pages, and its place among the others is unknown.
    return [shards[place] for place in sorted(shards)]


def _text(client: Client, url: str, *, missing: tuple[HTTPStatus, ...]) -> str:
    """A short file or listing. It is empty if the server answers with a status of `missing`."""
    try:
        with closing(Download(client, url)) as download, compression.reading(public(url)):
            stream = compression.decompressed(stream_of(download.chunks()), public(url))
            content = stream.read(_LARGEST_LIST + 1)
    except DownloadError as error:
        if error.status in missing:
            return ""
        raise
    if len(content) > _LARGEST_LIST:
        raise DownloadError(
            f"the answer from {public(url)} is too long to be a list of files",
            "Check KOTOKURA_WIKIPEDIA_URL.",
        )
    return content.decode(errors="replace")


def _legacy(client: Client, root: str, wiki: str) -> Edition:
    file = Download(client, f"{root}/{wiki}/latest/{wiki}-latest-pages-articles.xml.bz2")
    lack = f"{public(root)} has no complete export of {wiki}"
    try:
        file.start()
    except DownloadError as error:
        if error.status != HTTPStatus.NOT_FOUND:
            raise
        raise DownloadError(
            f"the server {lack}, and no legacy dump",
            "Put the root of a mirror, or the URL of one dump file, in KOTOKURA_WIKIPEDIA_URL.",
        ) from None
    note = f"{WARNING} {lack}, so the legacy dump was read."
    return Edition(f"the newest legacy {wiki} dump", [file], note)
