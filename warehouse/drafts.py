"""Files that are written in a scratch folder, and moved into place when all are complete."""

import os
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from kotokura.warehouse.advice import option_name
from kotokura.warehouse.errors import KotokuraError
from kotokura.warehouse.scratch import Scratch


class Drafts:
    """Drafts of files in or below `folder`. Those that are not published are deleted."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.expanduser().resolve()
        self._drafts: dict[Path, Path] = {}
        self._scratches: dict[Path, Scratch] = {}
        self._tidying = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._tidying.close()

    def add(self, path: Path) -> Path:
        """Where to write what will become `path`."""
        path = path.expanduser().resolve()
        if path.exists() and not path.is_file():
            raise KotokuraError(f"{path} is a folder or a device. Name a file to write.")
        # A link may lead to another disk, and a file can be renamed only within its own.
        home = self._folder if path.is_relative_to(self._folder) else path.parent
        if home not in self._scratches:
            self._make_folder(home)
            self._scratches[home] = self._tidying.enter_context(Scratch(home))
        self._drafts[path] = self._scratches[home].path / str(len(self._drafts))
        return self._drafts[path]

    def written(self) -> dict[Path, Path]:
        """The draft for each place. One that was never written, or was deleted, is left out."""
        return {path: draft for path, draft in self._drafts.items() if draft.exists()}

    def publish(self) -> None:
        for path, draft in self.written().items():
            if path.exists():
                # Wait for the disk only where a crash could lose an older file. It is slow.
                with draft.open("r+b") as file:
                    os.fsync(file.fileno())
                shutil.copymode(path, draft)
                with suppress(PermissionError):
                    copy_owner(path, draft)
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(path)

    def _make_folder(self, folder: Path) -> None:
        for each in (*reversed(folder.parents), folder):
            if not each.exists():
                each.mkdir(exist_ok=True)
                self._tidying.callback(_remove_if_empty, each)
            elif not each.is_dir():
                raise KotokuraError(
                    f"{each} is a file, not a folder. Choose another {option_name('to')}."
                )


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def copy_owner(original: Path, copy: Path) -> None:
    """Raises `PermissionError` where only an administrator could."""
    wanted, found = original.stat(), copy.stat()
    if wanted.st_gid != found.st_gid:
        shutil.chown(copy, group=wanted.st_gid)
    if wanted.st_uid != found.st_uid:
        shutil.chown(copy, user=wanted.st_uid)
