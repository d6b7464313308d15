"""Turns the errors of DuckDB and the system into one message, with advice that works."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kotokura.warehouse import KotokuraError, Warehouse, schema, storage

# DuckDB's own limit was reached, not the machine's: "(95.3 MiB/95.3 MiB used)".
_OWN_LIMIT = re.compile(r"/([\d.]+ \w+) used\)")


@contextmanager
def explained(db: Path) -> Iterator[None]:
    """For a command that has --memory and --threads, as all that open a warehouse do."""
    import duckdb

    try:
        yield
    except (duckdb.OutOfMemoryException, MemoryError) as error:
        raise KotokuraError(_out_of_memory(str(error))) from error
    except duckdb.Error as error:
        if message := storage.damage(db.expanduser().resolve(), str(error)):
            raise KotokuraError(message) from error
        raise


def _out_of_memory(error: str) -> str:
    if "max_temp_directory_size" in error:
        return "The disk has no room for what did not fit in memory. Free some, or raise --memory."
    if limit := _OWN_LIMIT.search(error):
        return (
            f"DuckDB needs more than its limit of {limit[1]}. Nothing that was stored is lost."
            " Allow more with --memory, or use fewer --threads."
        )
    return (
        "The machine is out of memory. Nothing that was stored is lost. Close other programs, or"
        " have DuckDB spill to disk sooner: --memory 500MB --threads 1."
    )


@contextmanager
def advising_upgrade(warehouse: Warehouse) -> Iterator[None]:
    """Only where an upgrade would change something."""
    import duckdb

    try:
        yield
    except (duckdb.CatalogException, duckdb.BinderException) as error:
        if schema.is_current(warehouse.connection):
            raise
        raise KotokuraError(
            f"{error}\nThis file's views are not those of this release. Run `kotokura upgrade`."
        ) from error


def message_for(error: Exception) -> str | None:
    """None for a fault of the program, which keeps its traceback."""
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
