"""What a stream of bytes holds: one file, or the members of a zip or tar archive."""

import io
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import PurePath, PurePosixPath
from typing import Any, BinaryIO, Literal, NamedTuple, Self, cast

from kotokura.etl.reading import limits
from kotokura.etl.reading.compression import check_expansion, decompressed, reading
from kotokura.etl.reading.streams import chunks_of, peek, seekable, stream_of
from kotokura.warehouse import KotokuraError

# A `document` is a word processor's file or an e-book. `plain` is all else: text, mostly.
Kind = Literal["plain", "workbook", "document", "parquet", "zip", "tar"]

_CLUTTER = ("Thumbs.db", "desktop.ini", "__MACOSX")
# readme_ja.txt and LICENSE-MIT, but not license_plates.txt.
_ABOUT = re.compile(
    r"(?i:readme([-_][^-_]+)?|(licen[cs]e|copying|changes|changelog)([-_](ja|jp|en))?)(\..*)?"
    r"|(README|LICEN[CS]E|COPYING)[-_].*"
)
_UNREAD_ARCHIVES = {b"7z\xbc\xaf\x27\x1c": "7z", b"Rar!\x1a\x07": "RAR"}
# Bits of a zip member's flags.
_ENCRYPTED, _UTF8_NAME = 1, 1 << 11


class Content(NamedTuple):
    """A file, decompressed. Its `stream` can seek, unless its kind is `plain` or `tar`."""

    name: str
    kind: Kind
    stream: BinaryIO

    @property
    def is_archive(self) -> bool:
        return self.kind in ("zip", "tar")


class Entry(NamedTuple):
    """A file in an archive. It can be opened only until the next entry is asked for."""

    path: PurePosixPath
    size: int
    open: Callable[[], BinaryIO]


def is_hidden(relative: PurePath) -> bool:
    """What operating systems and Office leave in a folder."""
    return any(part.startswith((".", "~$")) or part in _CLUTTER for part in relative.parts)


def is_about(path: PurePath) -> bool:
    """Whether it is a README, a licence or the like, which comes with published data."""
    return bool(_ABOUT.fullmatch(path.name))


def members(raw: BinaryIO, name: str) -> Iterator[Content]:
    """The file itself, or each file of the archive that it is, named like `a.zip/b/c.txt`.

    Read each before asking for the next, and inside `reading(name)`.
    """
    with reading(name), content_of(raw, name) as content:
        if not content.is_archive:
            yield content
            return
        for entry in entries(content):
            with member_content(entry.open(), f"{name}/{entry.path}") as member:
                yield member


@contextmanager
def member_content(raw: BinaryIO, name: str) -> Iterator[Content]:
    with reading(name), content_of(raw, name) as content:
        if content.is_archive:
            raise KotokuraError(f"{name} is an archive inside an archive. Unpack the outer one.")
        yield content


@contextmanager
def content_of(raw: BinaryIO, name: str) -> Iterator[Content]:
    start, stream = peek(decompressed(raw, name), tarfile.BLOCKSIZE)
    for signature, archiver in _UNREAD_ARCHIVES.items():
        if start.startswith(signature):
            raise KotokuraError(f"{name} is a {archiver} archive. Unpack it first.")
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        with seekable(stream) as stream:
            yield Content(name, _zip_kind(stream, name), stream)
    elif start.startswith((b"\xd0\xcf\x11\xe0", b"PAR1")):
        with seekable(stream) as stream:
            yield Content(name, "parquet" if start.startswith(b"PAR1") else "workbook", stream)
    elif start[257:263] in (b"ustar\0", b"ustar ") and b"\0" in start[:257]:
        yield Content(name, "tar", stream)
    else:
        yield Content(name, "plain", stream)


def _zip_kind(stream: BinaryIO, name: str) -> Kind:
    """Office files are zips too."""
    try:
        with _zip(stream) as archive:
            names = archive.namelist()
            if "mimetype" in names:
                with archive.open("mimetype") as mimetype:
                    return "workbook" if b"spreadsheet" in mimetype.read(100) else "document"
    except (zipfile.BadZipFile, RuntimeError):
        # Whichever reader its name suggests will say what is wrong with it.
        return "zip" if name.lower().endswith("zip") else "workbook"
    finally:
        stream.seek(0)
    if "_rels/.rels" in names or "[Content_Types].xml" in names:
        return "workbook" if any(each.startswith("xl/") for each in names) else "document"
    return "zip"


def entries(archive: Content) -> Iterator[Entry]:
    """All but hidden files: a zip's in order of name, and a tar's in the order that it has."""
    found = _zip_entries(archive) if archive.kind == "zip" else _tar_entries(archive)
    return (entry for entry in found if entry.path.name and not is_hidden(entry.path))


def _path(written: bytes) -> PurePosixPath:
    """Archives seldom say how their names are encoded. Japanese Windows writes CP932."""
    name = written.decode("cp437")
    for encoding in ("cp932", "utf-8"):
        with suppress(UnicodeDecodeError):
            name = written.decode(encoding)
    return PurePosixPath(*(part for part in re.split(r"[/\\\0]", name) if part != ".."))


def _zip(stream: BinaryIO) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(stream)
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise zipfile.BadZipFile("its list of files is missing, as if it was cut short") from error


def _is_folder(member: zipfile.ZipInfo) -> bool:
    """Some Windows programs part names with a backslash."""
    return not member.file_size and member.filename.endswith(("/", "\\"))


def _zip_entries(content: Content) -> Iterator[Entry]:
    def opened(member: zipfile.ZipInfo) -> BinaryIO:
        if member.flag_bits & _ENCRYPTED:
            raise KotokuraError(f"{content.name} has a password. Unpack it first.")
        try:
            return stream_of(chunks_of(cast(BinaryIO, archive.open(member))))
        except (NotImplementedError, ValueError) as error:
            raise KotokuraError(f"{content.name}: {error}. Unpack it first.") from error

    def entry(member: zipfile.ZipInfo) -> Entry:
        written = member.orig_filename.encode("utf-8" if member.flag_bits & _UTF8_NAME else "cp437")
        return Entry(_path(written), member.file_size, partial(opened, member))

    packed = content.stream.seek(0, io.SEEK_END)
    with _zip(content.stream) as archive:
        found = [entry(each) for each in archive.infolist() if not _is_folder(each)]
        check_expansion(content.name, packed, sum(each.size for each in found))
        yield from sorted(found, key=lambda each: each.path.parts)


class _CheckedHeader(tarfile.TarInfo):
    """`tarfile` takes a damaged or missing header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(f"{error}, as if it was cut short") from error

    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        """`tarfile` offers this hook. It holds an extended header whole, whatever its size."""
        if not self.isfile() and self.size > limits.CHARACTERS:
            raise tarfile.ReadError(f"a header is over the limit of {limits.CHARACTERS:,} bytes")
        return cast(Any, super())._proc_member(archive)


def _tar_entries(content: Content) -> Iterator[Entry]:
    def opened(member: tarfile.TarInfo) -> BinaryIO:
        if member.issparse():
            check_expansion(content.name, 0, member.size)
        return stream_of(chunks_of(cast(BinaryIO, archive.extractfile(member))))

    with tarfile.open(
        fileobj=content.stream, mode="r|", tarinfo=_CheckedHeader, encoding="utf-8"
    ) as archive:
        while member := archive.next():
            # Else it would hold every header that it has read.
            cast(Any, archive).members.clear()
            if member.isfile():
                written = member.name.encode("utf-8", "surrogateescape")
                yield Entry(_path(written), member.size, partial(opened, member))
        # Reading to the end also checks the compressed stream's checksum.
        if any(chunk.strip(b"\0") for chunk in chunks_of(cast(BinaryIO, archive.fileobj))):
            raise tarfile.ReadError("data follows the end of the archive")
