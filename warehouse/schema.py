"""Brings a file's tables, views, macros and comments up to date."""

from __future__ import annotations

from contextlib import suppress
from hashlib import sha256
from typing import TYPE_CHECKING

from kotokura.warehouse import definitions, ownership
from kotokura.warehouse.quoting import identifier, literal

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def version(connection: DuckDBPyConnection) -> int:
    return int(connection.execute("SELECT version FROM schema_version").fetchall()[0][0])


def is_current(connection: DuckDBPyConnection) -> bool:
    """Whether the tables, views and macros are all as this release would leave them."""
    is_migrated = version(connection) == len(definitions.migrations())
    return is_migrated and _stored_digest(connection) == _digest(connection)


def update(connection: DuckDBPyConnection, current: int, *, force: bool = False) -> None:
    """Migrate from version `current`, all in one transaction.

    Views and macros are re-created unless they are exactly as this release left them.
    """
    pending = definitions.migrations()[current:]
    if not (force or pending) and is_current(connection):
        return
    connection.begin()
    try:
        if current:
            wanted = [*definitions.tables(after=current), *definitions.views_and_macros()]
            ownership.make_room(connection, wanted)
        for migration in pending:
            connection.execute(migration)
        _create_views_and_macros(connection)
        _comment(connection)
        connection.execute(
            f"UPDATE schema_version SET version = {len(definitions.migrations())},"
            f" digest = {literal(_digest(connection))}"
        )
    except BaseException:
        with suppress(Exception):  # DuckDB may have rolled back already.
            connection.rollback()
        raise
    connection.commit()


def _create_views_and_macros(connection: DuckDBPyConnection) -> None:
    own = definitions.views_and_macros()
    for definition in own:
        connection.execute(definition.sql)
    rows = ", ".join(
        f"({literal(each.kind)}, {literal(each.name)}, {literal(each.comment)})" for each in own
    )
    connection.execute(f"DELETE FROM schema_objects; INSERT INTO schema_objects VALUES {rows}")


def _comment(connection: DuckDBPyConnection) -> None:
    columns = dict(
        connection.execute(
            "SELECT table_name, list(column_name) FROM duckdb_columns()"
            " WHERE database_name = current_database() AND schema_name = 'main' GROUP BY ALL"
        ).fetchall()
    )
    statements = []
    for each in (*definitions.tables(), *definitions.views_and_macros()):
        kind = "MACRO TABLE" if " AS TABLE" in each.sql else each.kind
        statements.append(f"COMMENT ON {kind} {each.name} IS {literal(each.comment)}")
        statements += [
            f"COMMENT ON COLUMN {each.name}.{identifier(column)} IS {literal(text)}"
            for column in columns.get(each.name, ())
            if (text := each.describe(column))
        ]
    connection.execute(";".join(statements))


def _stored_digest(connection: DuckDBPyConnection) -> str:
    return str(connection.execute("SELECT digest FROM schema_version").fetchall()[0][0])


def _digest(connection: DuckDBPyConnection) -> str:
    """Changes when the package's SQL does, and when one of its views is dropped or replaced.

    Replacing a view erases its comment. Its SQL would not do: DuckDB respells that on saving.
    """
    in_file = connection.execute(
        "SELECT comment FROM duckdb_views() WHERE database_name = current_database()"
        " AND view_name IN (SELECT name FROM schema_objects) ORDER BY view_name"
    ).fetchall()
    in_package = [each.sql for each in definitions.views_and_macros()]
    return sha256(repr((in_file, in_package)).encode()).hexdigest()
