"""Finding and opening input files. A path may lead into an archive: `a.zip/wave1/S01.csv`."""

import hashlib
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path, PurePath
from typing import BinaryIO, cast

from kotokura.etl.reading import archives, compression
from kotokura.etl.reading.archives import Content, is_about, is_hidden
from kotokura.etl.reading.compression import reading as reading
from kotokura.warehouse import KotokuraError, Source
from kotokura.warehouse.errors import counted, listed

# This many bytes of an archive's files are cached, so that a tar is not unpacked again for each.
_KEPT_BYTES = 20_000_000


def files_in(paths: Iterable[Path]) -> list[Path]:
    """The named files, and those under the named folders in order of name. Each comes once."""
    found: dict[Path, Path] = {}
    for path in (Path(each).expanduser() for each in paths):
        if not path.exists():
            raise KotokuraError(f"There is no file or folder {path}.")
        inside = sorted(_walk(path), key=lambda each: each.parts) if path.is_dir() else [path]
        if not inside:
            raise KotokuraError(f"The folder {path} holds no files.")
        for file in inside:
            if not file.is_file():
                raise KotokuraError(f"{file} is a pipe or a device. Save its content to a file.")
            found.setdefault(file.resolve(), file)
    return list(found.values())


def tables_in(paths: Iterable[Path]) -> list[Path]:
    """Like `files_in`, but an archive of several files is treated as a folder."""
    found: dict[Path, Path] = {}
    for path in (Path(each).expanduser() for each in paths):
        for file in _under(path) or files_in([path]):
            tables = members_of(file) if len(_data_in(file)) > 1 else [file]
            for table in tables:
                found.setdefault(table.resolve(), table)
    return list(found.values())


def one_file(path: Path) -> Path:
    path = Path(path).expanduser()
    inside = _under(path)
    is_folder_in_archive = bool(inside) and inside != [path]
    if path.is_dir() or is_folder_in_archive:
        raise KotokuraError(f"{path} is a folder. Name one file.")
    return path if inside else files_in([path])[0]


def exists(path: Path) -> bool:
    try:
        return path.exists() or bool(_under(path))
    except KotokuraError:
        return False


def source_of(path: Path) -> Source:
    """A file in an archive has the digest that it would have once unpacked."""
    if not archive_of(path):
        return Source.of(path)
    with stored(path) as stream:
        digest = hashlib.file_digest(cast(io.BufferedIOBase, stream), "sha256")
    return Source(path.name, digest.hexdigest(), path.resolve())


def plain_name(name: str) -> PurePath:
    """The name without its compression suffix."""
    path = PurePath(name)
    return path.with_suffix("") if path.suffix.lower() in compression.SUFFIXES else path


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    with content(path) as found:
        yield found.stream


@contextmanager
def content(path: Path) -> Iterator[Content]:
    """The file, decompressed. For an archive with one file besides READMEs, it is that file."""
    path = only_file(path)
    with stored(path) as raw, archives.member_content(raw, str(path)) as found:
        yield found


def only_file(path: Path) -> Path:
    """The path of the one file in an archive. Any other path stays as it is."""
    inside = _data_in(path)
    if len(inside) > 1:
        raise several_files(path, inside)
    return inside[0] if inside else path


def several_files(archive: Path, inside: list[Path]) -> KotokuraError:
    names = listed([each.relative_to(archive).as_posix() for each in inside])
    return KotokuraError(
        f"{archive} holds {counted(len(inside), 'file')}: {names}. Name one, as in {inside[0]}"
    )


@contextmanager
def stored(path: Path) -> Iterator[BinaryIO]:
    """The bytes that the file has, or would have if its archive were unpacked."""
    archive = archive_of(path)
    with reading(str(path)), (archive or path).open("rb") as raw:
        if not archive:
            yield raw
            return
        wanted = path.relative_to(archive).as_posix()
        listing = _listing(archive)
        if wanted not in listing:
            raise KotokuraError(f"There is no file {path}.")
        if (kept := listing[wanted]) is not None:
            yield io.BytesIO(kept)
            return
        with archives.content_of(raw, str(archive)) as whole:
            entries = archives.entries(whole)
            yield next(entry for entry in entries if str(entry.path) == wanted).open()


def archive_of(path: Path) -> Path | None:
    """`a.zip` for the path `a.zip/b.csv`. None for a path that does not lead into a file."""
    return None if path.exists() else next(filter(Path.is_file, path.parents), None)


def members_of(archive: Path) -> list[Path]:
    """The files of an archive, in order of name. Any other file has none."""
    return sorted((archive / name for name in _listing(archive)), key=lambda each: each.parts)


def _data_in(archive: Path) -> list[Path]:
    """The files of an archive without READMEs and licences, unless it has nothing else."""
    inside = members_of(archive)
    return [path for path in inside if not is_about(path)] or inside


def _under(path: Path) -> list[Path]:
    """The files at or below a path inside an archive, such as `a.zip/wave1`."""
    archive = archive_of(path)
    return [each for each in members_of(archive) if each.is_relative_to(path)] if archive else []


def _listing(path: Path) -> dict[str, bytes | None]:
    """The names in an archive, each with its file's bytes if they are cached."""
    if not path.is_file():
        return {}
    status = path.stat()
    return _read_listing(path, (status.st_ino, status.st_size, status.st_ctime_ns, status.st_mtime))


@lru_cache(maxsize=2)
def _read_listing(path: Path, _version: object) -> dict[str, bytes | None]:
    """`_version` is only part of the cache key, so that a changed archive is read again."""
    listing: dict[str, bytes | None] = {}
    room = _KEPT_BYTES
    with reading(str(path)), path.open("rb") as raw, archives.content_of(raw, str(path)) as whole:
        if not whole.is_archive:
            return {}
        for entry in archives.entries(whole):
            name = str(entry.path)
            if name in listing:
                raise KotokuraError(f"{path} holds {name} twice. Unpack it first.")
            listing[name] = None
            if entry.size <= room:
                listing[name] = entry.open().read()
                room -= entry.size
    if not listing:
        raise KotokuraError(f"The archive {path} holds no files.")
    return listing


def _walk(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if is_hidden(PurePath(path.name)) or ".duckdb" in path.suffixes:
            continue
        if not path.is_dir():
            yield path
        elif not _is_link_to_ancestor(path):
            yield from _walk(path)


def _is_link_to_ancestor(path: Path) -> bool:
    """Following such a link would never end."""
    return path.is_symlink() and path.parent.resolve().is_relative_to(path.resolve())
