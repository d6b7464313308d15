"""Lets this release's views read a file of an older format, without writing to it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from kotokura.warehouse import definitions, ownership
from kotokura.warehouse.quoting import identifier

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_FIRST_RELEASED = 6
_NEW_TABLE = re.compile(r"^CREATE (TABLE \w+ \(.*?\));", re.M | re.S)
_NEW_COLUMN = re.compile(r"^ALTER TABLE (\w+) ADD COLUMN (\w+) (\S+)(?: DEFAULT (\w+))?;", re.M)


def overlay(connection: DuckDBPyConnection, version: int) -> None:
    """Lays temporary objects over the file's: the later tables empty, and the later columns unset.

    It does nothing if that would hide something of the user's. Upgrading then names the clash.
    """
    pending = "\n".join(definitions.migrations()[version:])
    if version < _FIRST_RELEASED or not pending or _would_hide_users_own(connection, version):
        return
    [(database,)] = connection.execute("SELECT current_database()").fetchall()
    statements = [f"CREATE TEMP {table}" for table in _NEW_TABLE.findall(pending)]
    added: dict[str, list[str]] = {}
    for table, column, kind, default in _NEW_COLUMN.findall(pending):
        added.setdefault(table, []).append(f"{default or 'NULL'}::{kind} AS {column}")
    statements += [
        f"CREATE TEMP VIEW {table} AS SELECT *, {', '.join(columns)}"
        f" FROM {identifier(database)}.main.{table}"
        for table, columns in added.items()
        if not table.startswith("schema_")
    ]
    statements += [
        each.sql.replace("CREATE OR REPLACE", "CREATE TEMP", 1)
        for each in definitions.views_and_macros()
    ]
    for statement in statements:
        connection.execute(statement)


def _would_hide_users_own(connection: DuckDBPyConnection, version: int) -> bool:
    wanted = [*definitions.tables(after=version), *definitions.views_and_macros()]
    names = {each.name for each in wanted}
    return any(
        not each.is_ours and each.name.lower() in names for each in ownership.held(connection)
    )
