"""Removes dropped rows from the file's bytes, by putting a fresh copy in its place.

DuckDB only marks rows as deleted. So the transaction that drops them also notes this job in the
file, and every writer looks for that note when it closes.
"""

from __future__ import annotations

import os
import shutil
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from kotokura.warehouse.advice import command
from kotokura.warehouse.drafts import copy_owner
from kotokura.warehouse.errors import KotokuraWarning
from kotokura.warehouse.quoting import identifier, literal

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def request(connection: DuckDBPyConnection) -> None:
    if not is_pending(connection):
        connection.execute("INSERT INTO schema_tasks VALUES ('erase')")


def is_pending(connection: DuckDBPyConnection) -> bool:
    return bool(connection.execute("FROM schema_tasks WHERE task = 'erase'").fetchall())


def erase(connection: DuckDBPyConnection, path: Path, scratch: Path) -> None:
    """The caller must close the connection next. A failure warns, and leaves the job pending."""
    import duckdb

    try:
        if path.stat().st_nlink > 1:
            raise OSError("the file has a hard link, which would keep the old bytes")
        copy = scratch / "fresh.duckdb"
        _copy(connection, copy)
        shutil.copystat(path, copy)
        os.utime(copy)
        try:
            copy_owner(path, copy)
        except PermissionError:
            raise OSError("only the file's owner can put a copy in its place") from None
        _swap(connection, copy, path)
    except duckdb.InterruptException:
        raise
    except duckdb.ConstraintException:
        _warn(path, "DuckDB cannot copy a table of your own whose foreign key refers to itself")
    except (duckdb.Error, OSError) as error:
        _warn(path, str(error).splitlines()[0].rstrip("."))


def _copy(connection: DuckDBPyConnection, copy: Path) -> None:
    name = connection.execute("SELECT current_database()").fetchall()[0][0]
    old, fresh = identifier(name), identifier(f"fresh {name}")
    connection.execute(
        f"CHECKPOINT; ATTACH {literal(str(copy))} AS {fresh}; COPY FROM DATABASE {old} TO {fresh};"
        f"DELETE FROM {fresh}.schema_tasks WHERE task = 'erase'; CHECKPOINT {fresh}"
    )


def _swap(connection: DuckDBPyConnection, copy: Path, path: Path) -> None:
    try:
        # With both files still locked, no other writer can come between.
        copy.replace(path)
    except PermissionError:
        # Windows renames no open file. For the same reason, it stops us if another writer came.
        connection.close()
        copy.replace(path)


def warn_of_other_connection(path: Path) -> None:
    warnings.warn(
        f"What was dropped is still in the bytes of {path}, because this program has opened the"
        " file more than once. `Warehouse.close_all()` erases it, and so does the end of the"
        " program.",
        KotokuraWarning,
        stacklevel=4,
    )


def _warn(path: Path, cause: str) -> None:
    warnings.warn(
        f"What was dropped is gone from every table, but is still in the bytes of {path}: {cause}."
        f" Mend that and run {command('upgrade')} before you pass the file on.",
        KotokuraWarning,
        stacklevel=2,
    )
