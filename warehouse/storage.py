"""The file on disk: connecting to it and creating it."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from kotokura.warehouse import definitions, schema
from kotokura.warehouse.advice import option, warehouse_option
from kotokura.warehouse.errors import KotokuraError
from kotokura.warehouse.quoting import literal
from kotokura.warehouse.scratch import Scratch

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

OLDEST_CLIENT = "v1.4.0"
WRITING_MEMORY = "1GB"

# DuckDB's words for a locked file: on Unix, on Windows, and within one process.
_LOCKED = re.compile(
    "Could not set lock on file|used by another process|File is already open in"
    "|same database file with a different configuration"
)
# A number above zero and a unit, such as 4GB, 0.5 GiB or 80%.
_SIZE = re.compile(r"\s*0*\.?0*[1-9][\d.]*\s*([a-zA-Z]+|%)\s*")
# Connections of one process to one file share DuckDB's settings, and so one scratch folder.
_scratches: dict[Path, Scratch] = {}
_connections: list[Path] = []


def connect(
    path: Path, *, write: bool, threads: int | None = None, memory: str | None = None
) -> tuple[DuckDBPyConnection, int]:
    """Return the connection and the file's schema version: 0 if it holds nothing yet."""
    import duckdb

    if write and "?" in str(path.parent):
        raise KotokuraError(
            f"DuckDB cannot write in {path.parent}, whose name has a question mark. Choose another"
            f" folder with {warehouse_option()}."
        )
    if memory and not _SIZE.fullmatch(memory):
        raise _not_a_size(memory)
    config: dict[str, str | bool | int | float | list[str]] = {
        "storage_compatibility_version": OLDEST_CLIENT,
        "autoinstall_known_extensions": False,
        # Else DuckDB would use FILE.tmp, which may be the user's. `spilling` names the folder.
        "temp_directory": "",
    }
    if threads:
        config["threads"] = threads
    if memory or write:
        config["memory_limit"] = memory or WRITING_MEMORY
    try:
        # The prefix stops DuckDB from opening a CSV or SQLite file as a database.
        connection = duckdb.connect(f"duckdb:{path}", read_only=not write, config=config)
    except duckdb.OutOfMemoryException:
        raise
    except duckdb.Error as error:
        if memory and isinstance(error, duckdb.ParserException):
            raise _not_a_size(memory) from error
        raise KotokuraError(_why_not(path, str(error))) from error
    try:
        # In a notebook without ipywidgets, the bar is off and DuckDB refuses to set it at all.
        if connection.execute("SELECT current_setting('enable_progress_bar')").fetchall()[0][0]:
            connection.execute("SET enable_progress_bar = false")
        # These hardly shrink vectors, can make them grow by half, and slow every scan.
        connection.execute("SET disabled_compression_methods = 'alp,alprd'")
        return connection, _version(connection, path, write)
    except BaseException:
        connection.close()
        raise


@contextmanager
def spilling(connection: DuckDBPyConnection, path: Path, *, write: bool) -> Iterator[Path]:
    """A scratch folder, which DuckDB spills into. A reader leaves the file's own folder alone."""
    if path not in _connections:
        _scratches[path] = Scratch(path.parent if write else Path(tempfile.gettempdir()))
    folder = _scratches[path].path
    _connections.append(path)
    try:
        if _connections.count(path) == 1:
            connection.execute(f"SET temp_directory = {literal(str(folder / 'spilled'))}")
        yield folder
    finally:
        _connections.remove(path)
        if path not in _connections:
            _scratches.pop(path).close()


def connections_to(path: Path) -> int:
    return _connections.count(path)


def wait_until_idle(connection: DuckDBPyConnection) -> None:
    """After a query fails, DuckDB's other threads may still be at work. A new query waits."""
    import duckdb

    with suppress(duckdb.Error):
        connection.execute("SELECT 1")


def damage(path: Path, error: str) -> str | None:
    """A message, if DuckDB's error means that the file's bytes are not as it wrote them."""
    cause = error.replace(str(path), "")
    if str(path) in error and "Could not read enough bytes" in cause:
        return f"{path} is cut short. Copy it again, or restore it from a backup."
    if re.match(r"[\w ]*:? ?Corrupt database file", cause):
        return f"{path} is damaged: a checksum is wrong. Restore it from a backup."
    return None


def _not_a_size(memory: str) -> KotokuraError:
    return KotokuraError(f"{option(memory=memory)} is not a size. Write it as 4GB or 500MB.")


def _why_not(path: Path, error: str) -> str:
    # Words in the path must not pass for DuckDB's.
    if _LOCKED.search(error.replace(str(path), "")):
        if connections_to(path):
            return (
                f"{path} is open in this program already, with other arguments. Call close() on"
                " that Warehouse first, or `Warehouse.close_all()`."
            )
        return f"{path} is open in another program. Close it there and try again."
    try:
        with path.open("rb") as file:
            is_duckdb = file.read(12)[8:] == b"DUCK"
    except OSError as unreadable:
        return f"Cannot open {path}: {unreadable.strerror}."
    if not is_duckdb:
        return f"{path} is not a kotokura warehouse. Choose another file with {warehouse_option()}."
    return damage(path, error) or f"Cannot open {path}: {error}"


def _version(connection: DuckDBPyConnection, path: Path, write: bool) -> int:
    import duckdb

    try:
        # Other programs have a table of that name too, but not these columns and its neighbour.
        rows = connection.execute(
            "SELECT version, digest, (SELECT count(name) FROM schema_objects) FROM schema_version"
        ).fetchall()
    except (duckdb.CatalogException, duckdb.BinderException):
        if write and not connection.execute("SHOW ALL TABLES").fetchall():
            return 0
        rows = []
    version = rows[0][0] if len(rows) == 1 else None
    if not isinstance(version, int) or version < 1:
        raise KotokuraError(
            f"{path} is a DuckDB file, but not a kotokura warehouse. Choose another with"
            f" {warehouse_option()}."
        )
    if version > len(definitions.migrations()):
        raise KotokuraError(f"{path} was written by a newer kotokura. Install that release.")
    return version


def create(path: Path, memory: str | None) -> bool:
    """Make an empty warehouse that appears whole or not at all. False if another run just did."""
    if not path.parent.is_dir():
        raise KotokuraError(f"Cannot make {path}: the folder {path.parent} does not exist.")
    start, mark, rest = path.name.partition("?")
    log = path.with_name(f"{start}.wal{mark}{rest}")
    if log.exists() and not path.exists():
        raise KotokuraError(
            f"Cannot make {path}: DuckDB would take {log.name} for its own log, and delete it."
            f" Move that file away, or choose another {warehouse_option()}."
        )
    with Scratch(path.parent) as scratch:
        draft = scratch.path / "new.duckdb"
        connection, version = connect(draft, write=True, memory=memory)
        with connection:
            schema.update(connection, version)
        if path.exists():
            return False
        draft.rename(path)
        return True
