"""Tells kotokura's tables, views and macros from the user's, where both want one name."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING

from kotokura.warehouse.definitions import Definition, tables
from kotokura.warehouse.errors import KotokuraError, KotokuraWarning
from kotokura.warehouse.quoting import identifier

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_HERE = "WHERE database_name = current_database() AND schema_name = 'main' AND NOT internal"
_RELATIONS = f"""
    SELECT 'TABLE' AS kind, table_name AS name, comment FROM duckdb_tables() {_HERE}
    UNION ALL SELECT 'VIEW', view_name, comment FROM duckdb_views() {_HERE}"""
_MACROS = f"SELECT 'MACRO', function_name, comment FROM duckdb_functions() {_HERE}"
_OTHER_SCHEMAS = (
    "FROM duckdb_schemas() WHERE database_name = current_database() AND schema_name <> 'main'"
)


@dataclass(frozen=True)
class Held:
    """Something in the file. `is_listed` if kotokura once made a view or macro of this name."""

    kind: str
    name: str
    is_listed: bool
    is_ours: bool


def held(connection: DuckDBPyConnection, *, with_macros: bool = True) -> list[Held]:
    """What the file holds. A view that the user has redefined has lost our comment."""
    # A row is a kind, a name and our comment. Before version 7, the comment was not kept.
    listed = {row[:2]: row[2:] for row in connection.execute("FROM schema_objects").fetchall()}
    query = f"{_RELATIONS} UNION {_MACROS}" if with_macros else _RELATIONS
    found = []
    for kind, name, comment in connection.execute(f"{query} ORDER BY name").fetchall():
        is_listed = (kind, name.lower()) in listed
        our_comments = listed.get((kind, name.lower()))
        is_changed = comment is None or (bool(our_comments) and our_comments != (comment,))
        is_ours = is_listed and not is_changed
        found.append(Held(kind, name, is_listed, is_ours))
    return found


def has_users_own(connection: DuckDBPyConnection) -> bool:
    """Whether the user has made a table, view, macro or schema in the file."""
    our_tables = {table.name for table in tables()}
    if any(not each.is_ours and each.name not in our_tables for each in held(connection)):
        return True
    return bool(connection.execute(_OTHER_SCHEMAS).fetchall())


def refuse_clashes(found: Iterable[Held], wanted: Iterable[Definition]) -> None:
    """Stop if the user's object has a name that we need. Macros clash only with macros."""
    needed = {(each.kind == "MACRO", each.name): each.kind for each in wanted}
    for each in found:
        if kind := needed.get((each.kind == "MACRO", each.name.lower())):
            how = f"ALTER {each.kind} {each.name} RENAME TO my_{each.name}"
            if each.kind == "MACRO":
                how = f"create it under another name, then DROP MACRO {each.name}"
            raise KotokuraError(
                f"This file has a {each.kind.lower()} of your own named {each.name}, and kotokura"
                f" needs that name for its {kind.lower()}. Rename yours in a DuckDB client: {how}."
            )


def make_room(connection: DuckDBPyConnection, wanted: Iterable[Definition]) -> None:
    """Drop our views and macros. One that the user has redefined is not lost."""
    found = held(connection)
    refuse_clashes((each for each in found if not each.is_listed), wanted)
    for each in found:
        if each.is_listed and not each.is_ours:
            _set_aside(connection, each, {other.name.lower() for other in found})
        elif each.is_listed:
            connection.execute(f"DROP {each.kind} {identifier(each.name)}")


def _set_aside(connection: DuckDBPyConnection, own: Held, taken: set[str]) -> None:
    if own.kind == "VIEW":
        names = (f"my_{own.name}{n or ''}".lower() for n in count())
        name = next(each for each in names if each not in taken)
        connection.execute(f"ALTER VIEW {identifier(own.name)} RENAME TO {identifier(name)}")
        fate = f"is now named {name}"
    else:
        # DuckDB cannot rename a macro.
        [(parameters, body), *_] = connection.execute(
            f"SELECT parameters, macro_definition FROM duckdb_functions() {_HERE}"
            " AND function_name = ?",
            [own.name],
        ).fetchall()
        connection.execute(f"DROP MACRO {identifier(own.name)}")
        fate = f"was: ({', '.join(parameters)}) AS {body}"
    warnings.warn(
        f"kotokura needs its own {own.kind.lower()} {own.name}, and has restored it. Yours {fate}.",
        KotokuraWarning,
        stacklevel=2,
    )
