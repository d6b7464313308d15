"""Reads the package's SQL files, and the descriptions written in their comments.

The comment above a CREATE statement describes the object. In it, a line `-- name: text`
describes one column, and indented lines continue it. Columns that mean the same everywhere
are described once, in `sql/glossary/`. A line `-- @order a, b DESC` says how reports and exports
sort the rows, and `-- @result` marks a view that is exported when none is named.
"""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from importlib.resources import files
from importlib.resources.abc import Traversable

_CREATE = re.compile(r"((?:^--.*\n)+)CREATE (?:OR REPLACE )?(TABLE|VIEW|MACRO) (\w+)", re.M)
_TAG = re.compile(r"^-- @(\w+) ?(.*)\n", re.M)
_COLUMN = re.compile(r"^([a-z_0-9]+): ", re.M)
_NAME_IN_USE = re.compile(r"\b(?:FROM|JOIN)\s+(\w+)|(\w+)\(")
_INTERVAL_ENDS = {"low": "Lower", "high": "Upper"}


@dataclass(frozen=True)
class Definition:
    kind: str
    name: str
    comment: str
    columns: dict[str, str]
    sql: str
    tags: dict[str, str]

    def describe(self, column: str) -> str | None:
        measure, _, end = column.rpartition("_")
        if end in _INTERVAL_ENDS:
            return f"{_INTERVAL_ENDS[end]} end of the 95% interval of {measure}."
        return self.columns.get(column) or _glossary().get(column)


def _texts(folder: Traversable) -> Iterator[str]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _texts(entry)
        elif entry.name.endswith((".sql", ".toml")):
            yield entry.read_text(encoding="utf-8")


def _parse(sql: str) -> Iterator[Definition]:
    for header, kind, name in _CREATE.findall(sql):
        parts = _COLUMN.split(re.sub(r"(?m)^-- ?", "", _TAG.sub("", header)))
        comment, *columns = (" ".join(part.split()) for part in parts)
        described = dict(zip(columns[::2], columns[1::2], strict=True))
        yield Definition(kind, name, comment, described, sql, dict(_TAG.findall(header)))


@cache
def _glossary() -> dict[str, str]:
    return tomllib.loads("\n".join(_texts(files("kotokura.sql") / "glossary")))


@cache
def migrations() -> tuple[str, ...]:
    """In order: a file at version n has had the first n."""
    return tuple(_texts(files("kotokura.sql") / "migrations"))


def tables(after: int = 0) -> list[Definition]:
    """The tables that the migrations after this version create. By default, all."""
    return [table for migration in migrations()[after:] for table in _parse(migration)]


@cache
def tables_of_facts() -> tuple[str, ...]:
    """The tables whose rows carry a `step_id`. The others describe the file itself."""
    return tuple(table.name for table in tables() if not table.name.startswith("schema_"))


@cache
def by_name(folder: str) -> dict[str, Definition]:
    """The package's `views` or `macros`."""
    texts = _texts(files("kotokura.sql") / folder)
    return {definition.name: definition for sql in texts for definition in _parse(sql)}


@cache
def _mentions() -> dict[str, list[str]]:
    """For each view and macro, the others that it uses."""
    found = by_name("macros") | by_name("views")
    mentions = {}
    for name, definition in found.items():
        code = re.sub(r"--.*", "", definition.sql)
        used = {table or function for table, function in _NAME_IN_USE.findall(code)}
        mentions[name] = sorted(used.intersection(found) - {name})
    return mentions


@cache
def views_and_macros() -> tuple[Definition, ...]:
    """In an order for creating them: each comes after those that it uses."""
    found = by_name("macros") | by_name("views")
    return tuple(found[name] for name in TopologicalSorter(_mentions()).static_order())


@cache
def used_by(name: str) -> frozenset[str]:
    """The name, and all views and macros that it rests on."""
    return frozenset([name]).union(*map(used_by, _mentions().get(name, ())))


def load(name: str) -> str:
    return (files("kotokura.sql") / "loads" / f"{name}.sql").read_text(encoding="utf-8")
