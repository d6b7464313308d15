"""Which files an export may write over.

A folder that was exported to holds a hidden list with a digest of each exported file's name and
bytes. A file on that list is an earlier export that nobody has changed.
"""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kotokura.warehouse.advice import option
from kotokura.warehouse.drafts import Drafts
from kotokura.warehouse.errors import KotokuraError, listed
from kotokura.warehouse.warehouse import Warehouse

RECEIPTS = ".kotokura-exports"


@contextmanager
def exporting(warehouse: Warehouse, folder: Path, *, replace: bool) -> Iterator[Drafts]:
    """Write to drafts inside the block. At its end all become the real files, or none does."""
    with Drafts(folder) as drafts:
        yield drafts
        written = drafts.written()
        taken = [path for path in written if path.exists()]
        _protect_own_files(warehouse, taken)
        if not replace:
            _protect_users_files(taken)
        # First, so that no kill can leave an export that is not on the list.
        _keep_receipts(written)
        drafts.publish()


def is_untouched_export(path: Path) -> bool:
    path = path.expanduser().resolve()
    receipts = _receipts(path.parent)
    return bool(receipts) and path.is_file() and _receipt(path.name, path) in receipts


def _protect_own_files(warehouse: Warehouse, paths: list[Path]) -> None:
    if not paths:
        return
    inputs = warehouse.column("SELECT DISTINCT path FROM step_sources WHERE path IS NOT NULL")
    own = dict.fromkeys(map(Path, inputs), "an input of this warehouse")
    own[warehouse.path] = "the warehouse"
    for kept, what in own.items():
        for path in paths:
            if os.path.exists(kept) and kept.samefile(path):  # noqa: PTH110 (it never raises)
                raise KotokuraError(f"{path} is {what}. Write to another place.")


def _protect_users_files(paths: list[Path]) -> None:
    if foreign := [str(path) for path in paths if not is_untouched_export(path)]:
        raise KotokuraError(
            f"{listed(foreign)}: this is there already, and is not an untouched earlier export."
            " Nothing was written. Write to another place, or move it away. Only if you need"
            f" nothing in it, {option(replace=True)} overwrites it."
        )


def _receipt(name: str, content: Path) -> bytes:
    with content.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.sha256(os.fsencode(name) + b"\0"))
    return digest.hexdigest().encode()


def _receipts(folder: Path) -> set[bytes]:
    try:
        return set((folder / RECEIPTS).read_bytes().split())
    except FileNotFoundError:
        return set()


def _keep_receipts(written: dict[Path, Path]) -> None:
    by_folder: dict[Path, set[bytes]] = defaultdict(set)
    for path, draft in written.items():
        by_folder[path.parent].add(_receipt(path.name, draft))
    for folder, receipts in by_folder.items():
        new = sorted(receipts - _receipts(folder))
        # Appending in one write lets several exports share a folder at the same time.
        with (folder / RECEIPTS).open("ab") as file:
            file.write(b"".join(receipt + b"\n" for receipt in new))
