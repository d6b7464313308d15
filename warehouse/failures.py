"""Turns the errors of DuckDB and the system into one message, with advice that works."""

from __future__ import annotations

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from kotokura.warehouse import schema, storage
from kotokura.warehouse.advice import command, option, option_name
from kotokura.warehouse.errors import KotokuraError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# DuckDB's own limit was reached, not the machine's: "(95.3 MiB/95.3 MiB used)".
_OWN_LIMIT = re.compile(r"/([\d.]+ \w+) used\)")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Explain a lack of memory, or damage to the warehouse at `path`."""
    import duckdb

    try:
        yield
    except (duckdb.OutOfMemoryException, MemoryError) as error:
        raise KotokuraError(_out_of_memory(str(error))) from error
    except duckdb.Error as error:
        if message := storage.damage(path.expanduser().resolve(), str(error)):
            raise KotokuraError(message) from error
        raise


def _out_of_memory(error: str) -> str:
    memory, threads = option_name("memory"), option_name("threads")
    if "max_temp_directory_size" in error:
        return f"The disk has no room for what did not fit in memory. Free some, or raise {memory}."
    if limit := _OWN_LIMIT.search(error):
        return (
            f"DuckDB needs more than its limit of {limit[1]}. Nothing that was stored is lost."
            f" Allow more with {memory}, or use fewer {threads}."
        )
    return (
        "The machine is out of memory. Nothing that was stored is lost. Close other programs, or"
        f" have DuckDB spill to disk sooner: {option(memory='500MB', threads=1)}."
    )


@contextmanager
def advising_upgrade(connection: DuckDBPyConnection) -> Iterator[None]:
    """If a name is missing and the file's views are out of date, advise an upgrade."""
    import duckdb

    try:
        yield
    except (duckdb.CatalogException, duckdb.BinderException) as error:
        if schema.is_current(connection):
            raise
        raise KotokuraError(
            f"{error}\nThis file's views are not those of this release. Run {command('upgrade')}."
        ) from error


def message_for(error: Exception) -> str | None:
    """What to tell the user. None for a fault of the program, which keeps its traceback."""
    import duckdb

    if isinstance(error, KotokuraError):
        return str(error)
    is_about_disk = isinstance(error, OSError | duckdb.OperationalError | duckdb.FatalException)
    if is_about_disk and os.strerror(errno.ENOSPC) in str(error):
        return "The disk is full. Nothing that was stored is lost: free some space and try again."
    if isinstance(error, MemoryError):
        return "The machine is out of memory. Close other programs, or ask for less."
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error}."
    return str(error) if isinstance(error, duckdb.Error) else None
