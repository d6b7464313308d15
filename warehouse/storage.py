"""The file on disk: connecting to it, creating it and compacting it."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from kotokura.warehouse import definitions, schema
from kotokura.warehouse.errors import KotokuraError
from kotokura.warehouse.quoting import identifier, literal

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

OLDEST_CLIENT = "v1.4.0"
WRITING_MEMORY = "1GB"


def scratch_folder(path: Path) -> Path:
    """DuckDB's own place for spilling, which a step may use too."""
    return path.with_name(path.name + ".tmp")


def connect(
    path: Path, *, write: bool, threads: int | None = None, memory: str | None = None
) -> tuple[DuckDBPyConnection, int]:
    """Return the connection and the file's schema version: 0 if it holds nothing yet."""
    import duckdb

    config: dict[str, str | bool | int | float | list[str]] = {
        "storage_compatibility_version": OLDEST_CLIENT,
        "autoinstall_known_extensions": False,
    }
    if threads:
        config["threads"] = threads
    if memory or write:
        config["memory_limit"] = memory or WRITING_MEMORY
    try:
        # The prefix stops DuckDB from opening a CSV or SQLite file as a database.
        connection = duckdb.connect(f"duckdb:{path}", read_only=not write, config=config)
    except duckdb.Error as error:
        raise KotokuraError(_why_not(path, str(error), memory)) from error
    try:
        connection.execute("SET enable_progress_bar = false")
        # These hardly shrink vectors, can make them grow by half, and slow every scan.
        connection.execute("SET disabled_compression_methods = 'alp,alprd'")
        return connection, _version(connection, path, write)
    except BaseException:
        connection.close()
        raise


def _why_not(path: Path, error: str, memory: str | None) -> str:
    if any(sign in error for sign in ("lock", "another process", "different configuration")):
        return f"{path} is open in another program. Close it there and try again."
    if memory and ("emory" in error or "unit" in error):
        return f"--memory {memory} is not a size. Write it as 4GB or 500MB."
    if "not a valid DuckDB" in error or "read enough bytes" in error:
        return f"{path} is not a kotokura warehouse. Choose another file with --db."
    return f"Cannot open {path}: {error}"


def _version(connection: DuckDBPyConnection, path: Path, write: bool) -> int:
    import duckdb

    try:
        version = schema.version(connection)
    except (duckdb.CatalogException, duckdb.BinderException):
        if write and not connection.execute("SHOW ALL TABLES").fetchall():
            return 0
        raise KotokuraError(
            f"{path} is a DuckDB file, but not a kotokura warehouse. Choose another with --db."
        ) from None
    if version > len(definitions.migrations()):
        raise KotokuraError(f"{path} was written by a newer kotokura. Install that release.")
    return version


def create(path: Path) -> bool:
    """Make an empty warehouse that appears whole or not at all. False if another run just did."""
    if not path.parent.is_dir():
        raise KotokuraError(f"Cannot make {path}: the folder {path.parent} does not exist.")
    draft = scratch_folder(path) / f"new-{os.getpid()}.duckdb"
    draft.parent.mkdir(exist_ok=True)
    try:
        connection, version = connect(draft, write=True)
        with connection:
            schema.update(connection, version)
        if path.exists():
            return False
        draft.rename(path)
        return True
    finally:
        draft.unlink(missing_ok=True)
        with suppress(OSError):
            draft.parent.rmdir()


def compact(connection: DuckDBPyConnection, path: Path) -> None:
    """Swap in a copy without the space of dropped rows. Close the connection next.

    This only saves space, so where it cannot be done (a full disk) the file stays as it is.
    """
    import duckdb

    copy = scratch_folder(path) / "compact.duckdb"
    with suppress(duckdb.Error, OSError):
        copy.parent.mkdir(exist_ok=True)
        name = connection.execute("SELECT current_database()").fetchall()[0][0]
        connection.execute(
            f"CHECKPOINT; ATTACH {literal(str(copy))} AS kotokura_compact_copy;"
            f"COPY FROM DATABASE {identifier(name)} TO kotokura_compact_copy;"
            "USE kotokura_compact_copy"
        )
        schema.update(connection, schema.version(connection), force=True)
        connection.execute("CHECKPOINT kotokura_compact_copy")
        shutil.copymode(path, copy)
        copy.replace(path)
