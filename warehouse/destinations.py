"""Writing a file so that it appears whole, and never in place of the warehouse or an input."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kotokura.warehouse.errors import KotokuraError
from kotokura.warehouse.warehouse import Warehouse


@contextmanager
def destination(warehouse: Warehouse, path: Path) -> Iterator[Path]:
    """Yield a draft to write to, which takes the place of `path` if it is there at the end."""
    path = path.expanduser().resolve()
    if path.is_dir():
        raise KotokuraError(f"{path} is a folder. Name a file to write.")
    if path.exists():
        inputs = warehouse.column("SELECT DISTINCT path FROM step_sources WHERE path IS NOT NULL")
        for kept in (warehouse.path, *map(Path, inputs)):
            if kept.exists() and kept.samefile(path):
                what = "the warehouse" if kept is warehouse.path else "an input of this warehouse"
                raise KotokuraError(f"{path} is {what}. Write to another place.")
    path.parent.mkdir(parents=True, exist_ok=True)
    for left_by_a_kill in path.parent.glob(f".draft-*-{glob.escape(path.name)}"):
        left_by_a_kill.unlink(missing_ok=True)
    draft = path.with_name(f".draft-{os.getpid()}-{path.name}")
    try:
        yield draft
        if draft.exists():
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
