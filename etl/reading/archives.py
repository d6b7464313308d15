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

# A `document` is a word processor's file or an e-book. `plain` is anything else, usually text.
Kind = Literal["plain", "workbook", "document", "parquet", "zip", "tar"]

_CLUTTER = ("Thumbs.db", "desktop.ini", "__MACOSX")
_ABOUT = re.compile(
    r"""
      (?i: readme ([-_][^-_]+)?                 # readme_ja.txt
         | (licen[cs]e|copying|changes|changelog) ([-_](ja|jp|en))?     # not license_plates.txt
      ) (\..*)?
    | (README|LICEN[CS]E|COPYING) [-_].*        # in capitals, anything may follow: LICENSE-MIT
    """,
    re.VERBOSE,
)
# Signatures: the first bytes of a file.
_UNREAD_ARCHIVES = {b"7z\xbc\xaf\x27\x1c": "7z", b"Rar!\x1a\x07": "RAR"}
_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_PARQUET_SIGNATURE = b"PAR1"
_TAR_SIGNATURES = (b"ustar\0", b"ustar ")
_TAR_SIGNATURE_OFFSET = 257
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
    """Whether it is a file that operating systems or Office leave behind, such as .DS_Store."""
    return any(part.startswith((".", "~$")) or part in _CLUTTER for part in relative.parts)


def is_about(path: PurePath) -> bool:
    """Whether it is a README, a licence or the like, which comes with published data."""
    return bool(_ABOUT.fullmatch(path.name))


def members(raw: BinaryIO, name: str) -> Iterator[Content]:
    """Each file of an archive, named like `a.zip/b/c.txt`. Any other file yields itself.

    Read each one inside `reading(name)`, and before asking for the next.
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
    if start.startswith(_ZIP_SIGNATURES):
        with seekable(stream) as stream:
            yield Content(name, _zip_kind(stream, name), stream)
    elif start.startswith(_PARQUET_SIGNATURE):
        with seekable(stream) as stream:
            yield Content(name, "parquet", stream)
    elif start.startswith(_XLS_SIGNATURE):
        with seekable(stream) as stream:
            yield Content(name, "workbook", stream)
    elif _is_tar(start):
        yield Content(name, "tar", stream)
    else:
        yield Content(name, "plain", stream)


def _is_tar(start: bytes) -> bool:
    """Text could have "ustar " at that offset by chance, but would have no NUL before it."""
    has_signature = start.startswith(_TAR_SIGNATURES, _TAR_SIGNATURE_OFFSET)
    return has_signature and b"\0" in start[:_TAR_SIGNATURE_OFFSET]


def _zip_kind(stream: BinaryIO, name: str) -> Kind:
    """Office files are zips too."""
    try:
        with _zip(stream) as archive:
            names = archive.namelist()
            if "mimetype" in names:
                with archive.open("mimetype") as mimetype:
                    return "workbook" if b"spreadsheet" in mimetype.read(100) else "document"
    except (zipfile.BadZipFile, RuntimeError):
        # The file is damaged. The reader that its name suggests will report how.
        return "zip" if name.lower().endswith("zip") else "workbook"
    finally:
        stream.seek(0)
    if "_rels/.rels" in names or "[Content_Types].xml" in names:
        return "workbook" if any(each.startswith("xl/") for each in names) else "document"
    return "zip"


def entries(archive: Content) -> Iterator[Entry]:
    """The files that are not hidden. A zip's are sorted by name, and a tar's come as stored."""
    found = _zip_entries(archive) if archive.kind == "zip" else _tar_entries(archive)
    return (entry for entry in found if entry.path.name and not is_hidden(entry.path))


def _path(written: bytes) -> PurePosixPath:
    parts = re.split(r"[/\\\0]", _decoded_name(written))
    return PurePosixPath(*(part for part in parts if part != ".."))


def _decoded_name(written: bytes) -> str:
    """Archives seldom say how their names are encoded. Japanese Windows writes CP932."""
    for encoding in ("utf-8", "cp932"):
        with suppress(UnicodeDecodeError):
            return written.decode(encoding)
    return written.decode("cp437")


def _zip(stream: BinaryIO) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(stream)
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise zipfile.BadZipFile("its list of files is missing, as if it was cut short") from error


def _is_folder(member: zipfile.ZipInfo) -> bool:
    """Some Windows programs separate folders with a backslash."""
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
        """Limits the size of an extended header, which `tarfile` would read whole into memory."""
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
            # Otherwise `tarfile` would keep every header in memory.
            cast(Any, archive).members.clear()
            if member.isfile():
                written = member.name.encode("utf-8", "surrogateescape")
                yield Entry(_path(written), member.size, partial(opened, member))
        # Reading to the end also checks the compressed stream's checksum.
        if any(chunk.strip(b"\0") for chunk in chunks_of(cast(BinaryIO, archive.fileobj))):
            raise tarfile.ReadError("data follows the end of the archive")
