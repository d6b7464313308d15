"""Finding and opening input files, compressed or not."""

import bz2
import gzip
import io
import lzma
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import BinaryIO, cast

from kotokura.etl import limits
from kotokura.warehouse import KotokuraError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_COMPRESSIONS: dict[str, Callable[[BinaryIO], object]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": zstd.open,
}
_CLUTTER = ("Thumbs.db", "desktop.ini", "__MACOSX")
_DAMAGE = (OSError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile)
# Compressed data is judged by this many bytes at its start. Less may hold as much as they may.
_SAMPLE = 100_000


def is_hidden(relative: PurePath) -> bool:
    """What operating systems and Office leave in a folder."""
    return any(part.startswith((".", "~$")) or part in _CLUTTER for part in relative.parts)


def files_in(paths: Iterable[Path]) -> list[Path]:
    """The named files, and those under the named folders in order of name. Each comes once."""
    found: dict[Path, Path] = {}
    for path in (Path(each).expanduser() for each in paths):
        if not path.exists():
            raise KotokuraError(f"There is no file or folder {path}.")
        inside = [path] if not path.is_dir() else sorted(_walk(path), key=lambda each: each.parts)
        if not inside:
            raise KotokuraError(f"The folder {path} holds no files.")
        for file in inside:
            if not file.is_file():
                raise KotokuraError(f"{file} is a pipe or a device. Save its content to a file.")
            found.setdefault(file.resolve(), file)
    return list(found.values())


def one_file(path: Path) -> Path:
    if Path(path).expanduser().is_dir():
        raise KotokuraError(f"{path} is a folder. Name one file.")
    return files_in([path])[0]


def _walk(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if is_hidden(PurePath(path.name)) or ".duckdb" in path.suffixes:
            continue
        if not path.is_dir():
            yield path
        elif not (path.is_symlink() and folder.resolve().is_relative_to(path.resolve())):
            yield from _walk(path)


def plain_name(name: str) -> PurePath:
    """The name without its compression suffix."""
    path = PurePath(name)
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSIONS else path


def decompressed(raw: BinaryIO, name: str) -> BinaryIO:
    suffix = PurePath(name).suffix.lower()
    if suffix not in _COMPRESSIONS:
        return raw
    if raw.seekable():
        sample = io.BytesIO(raw.read(_SAMPLE))
        raw.seek(0)
        _check_sample(cast(BinaryIO, _COMPRESSIONS[suffix](sample)), name)
    return cast(BinaryIO, _COMPRESSIONS[suffix](raw))


def _check_sample(sample: BinaryIO, name: str) -> None:
    unpacked = 0
    # The sample ends anywhere. Real damage is reported when the file is read.
    with suppress(EOFError, *_DAMAGE):
        while data := sample.read(1 << 20):
            unpacked += len(data)
            check_expansion(name, _SAMPLE, unpacked)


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


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    with reading(str(path)), path.open("rb") as raw:
        yield decompressed(raw, str(path))
