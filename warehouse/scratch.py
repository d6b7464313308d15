"""Folders for temporary files, which are known to be ours and so can be cleared after a kill.

A scratch folder has a name that no person would choose, and a marker file inside. Its run holds a
lock on the marker, which the system releases however that run ends.
"""

import shutil
import sys
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Self

_PREFIX = ".kotokura-scratch-"
_MARKER = "made-by-kotokura"


class Scratch:
    """A new folder in `parent`. Making it clears those that killed runs left there."""

    def __init__(self, parent: Path) -> None:
        _clear_leftovers(parent)
        while True:
            self.path = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
            # Until it is locked, another run may take it for a leftover. Then we start again.
            with suppress(FileNotFoundError):
                marker = (self.path / _MARKER).open("xb")
                if _lock(marker) is not False and (self.path / _MARKER).exists():
                    break
                marker.close()
        # Python also runs this at exit, for a program that never closes its warehouse.
        self._removal = weakref.finalize(self, _remove, self.path, marker)
        _made.add(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._removal()


_made: weakref.WeakSet[Scratch] = weakref.WeakSet()


def close_all() -> None:
    """For a process that is about to end without tidying up."""
    for each in list(_made):
        each.close()


def _clear_leftovers(parent: Path) -> None:
    for folder in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if folder.is_symlink():
                continue
            if not (folder / _MARKER).exists():
                folder.rmdir()  # This fails unless it is empty.
                continue
            with (folder / _MARKER).open("r+b") as marker:
                if _lock(marker):
                    _remove(folder, marker)


def _remove(folder: Path, marker: BinaryIO) -> None:
    """The marker goes last, so that whatever stays can still be cleared later."""
    with suppress(OSError):
        with marker:
            for entry in folder.iterdir():
                if entry.is_dir():
                    shutil.rmtree(entry)
                elif entry.name != _MARKER:
                    entry.unlink()
            if sys.platform != "win32":  # Windows deletes no open file.
                (folder / _MARKER).unlink()
        (folder / _MARKER).unlink(missing_ok=True)
        folder.rmdir()


def _lock(file: BinaryIO) -> bool | None:
    """False if another run has the lock, and None if the file system has no locks."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        return None
    return True
