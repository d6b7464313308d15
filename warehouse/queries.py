"""Runs a user's SQL so that it writes nothing.

DuckDB keeps the warehouse read-only, and a locked configuration stops logs and profiles. It has no
switch that lets a query read files but not write them, so statements and table functions must also
be on a list.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kotokura.warehouse import statements
from kotokura.warehouse.errors import KotokuraError
from kotokura.warehouse.quoting import literal
from kotokura.warehouse.warehouse import Warehouse

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

_SETTINGS = (
    "binary_as_string", "calendar", "default_collation", "default_null_order", "default_order",
    "disabled_optimizers", "enable_external_file_cache", "enable_optimizer", "enable_progress_bar",
    "errors_as_json", "explain_output", "file_search_path", "ieee_floating_point_ops",
    "integer_division", "max_execution_time", "max_expression_depth", "max_memory",
    "max_temp_directory_size", "memory_limit", "null_order", "order_by_non_integer_literal",
    "pivot_filter_threshold", "pivot_limit", "prefer_range_joins", "preserve_identifier_case",
    "preserve_insertion_order", "scalar_subquery_error_on_multiple_rows", "threads", "timezone",
    "worker_threads",
)  # fmt: skip

# `query` is left out: the SQL that it runs is made while the script runs, too late to be checked.
_READING_FUNCTIONS = re.compile(
    r"(read|parquet|duckdb|pragma)_\w+|generate_series|glob|icu_calendar_names|json_each|json_tree"
    r"|pg_timezone_names|query_table|range|repeat|repeat_row|seq_scan|sniff_csv|summary"
    r"|test_all_types|unnest"
)

# A table function is built in, so it has no SQL.
_FUNCTIONS_AND_VIEWS = """
    SELECT lower(function_name), 'SELECT (' || macro_definition || ')' FROM duckdb_functions()
    WHERE function_type = 'table' OR NOT internal
    UNION ALL
    SELECT lower(view_name), sql FROM duckdb_views() WHERE NOT internal
"""


def read_only(warehouse: Warehouse, query: str) -> DuckDBPyRelation:
    """The result of a user's query. Statements before the last may attach files or set options.

    The warehouse must be open for reading. Its configuration stays locked until it is closed.
    """
    import duckdb

    connection = warehouse.connection
    script = connection.extract_statements(query)
    for statement in script:
        statements.check(connection, statement)
    texts = [statement.query for statement in script]
    _check_functions(warehouse, texts)
    _lock_configuration(warehouse)
    result = None
    try:
        for statement in script[:-1]:
            connection.execute(statement.query)
            if statement.type.name == "ATTACH":
                _check_functions(warehouse, texts)  # The file brings macros and views of its own.
        if script:
            result = connection.sql(statements.trimmed(texts[-1]))
    except duckdb.InvalidInputException as error:
        if setting := re.search(r'option "(\w+)" - the configuration has been locked', str(error)):
            raise statements.refusal(
                f"a change to {setting[1]}", "Settings such as threads and memory_limit can change."
            ) from None
        raise
    if result is None:
        raise KotokuraError("The query gives no rows. End it with a SELECT.")
    return result


def _lock_configuration(warehouse: Warehouse) -> None:
    if warehouse.value("SELECT current_setting('lock_configuration')"):
        return
    # A name that this release of DuckDB lacks would be an error.
    known = warehouse.column("SELECT lower(name) FROM duckdb_settings()")
    allowed = ", ".join(literal(name) for name in _SETTINGS if name in known)
    warehouse.connection.execute(
        f"SET allowed_configs = [{allowed}]; SET lock_configuration = true"
    )


def _check_functions(warehouse: Warehouse, texts: list[str]) -> None:
    """Refuse a table function that is not listed, even behind macros and views."""
    connection = warehouse.connection
    stored = warehouse.rows(_FUNCTIONS_AND_VIEWS)
    built_in = {name for name, sql in stored if not sql}
    macros_and_views = [(name, sql) for name, sql in stored if sql]
    unlisted = {name for name in built_in if not _READING_FUNCTIONS.fullmatch(name)}
    for text in texts:
        if function := statements.first_call(connection, text, unlisted):
            raise statements.refusal(f"{function}()")
    for name, function in _callers(connection, macros_and_views, unlisted):
        if any(statements.mentions(text, name) for text in texts):
            raise statements.refusal(f"{name}, which calls {function}()")


def _callers(
    connection: DuckDBPyConnection, macros_and_views: list[tuple[str, str]], functions: set[str]
) -> Iterator[tuple[str, str]]:
    """Each macro or view that leads to one of `functions`, with the function that it leads to.

    If the macro `tidy` calls `checkpoint()`, and the view `answers` uses `tidy`, this gives
    `("tidy", "checkpoint")` and then `("answers", "checkpoint")`.
    """
    leads_to: dict[str, str] = {}
    for name, sql in macros_and_views:
        if function := statements.first_call(connection, sql, functions):
            leads_to[name] = function
    # Whatever uses a caller is a caller too.
    waiting = list(leads_to)
    while waiting:
        caller = waiting.pop()
        yield caller, leads_to[caller]
        for name, sql in macros_and_views:
            if name not in leads_to and statements.mentions(sql, caller):
                leads_to[name] = leads_to[caller]
                waiting.append(name)
