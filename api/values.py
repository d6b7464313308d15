"""The forms that arguments may take, and the one form that `etl` takes."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from kotokura.etl.tables.settings import TableSettings
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.advice import option, option_name

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]
Names = str | Iterable[str]
# What stands in a cell or header may be written as a number: a subject's id, a key, a position.
Label = str | int | bool
Labels = Label | Iterable[Label]
# `{"task": "main"}`, or "task=main" as at the command line.
Assignments = Mapping[str, Labels] | Names


def as_path(path: StrPath) -> Path:
    """`~` stands for the home folder, except in a name such as Excel's `~$answers.xlsx`."""
    if path == "":
        raise KotokuraError("A path is empty. Write . for the current folder.")
    expanded = Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib raises on such a name)
    return expanded.absolute() if str(expanded).startswith("~") else expanded


def as_source(source: StrPath) -> str | Path:
    """A string stays one, since it may be a URL or a name such as "wikipedia"."""
    if isinstance(source, str) and source[:1] not in ("", "~"):
        return source
    return as_path(source)


def optional_path(path: StrPath | None) -> Path | None:
    return None if path is None else as_path(path)


def as_paths(name: str, paths: Paths) -> list[Path]:
    return [as_path(each) for each in at_least_one(name, paths)]


def at_least_one(name: str, paths: Paths) -> list[StrPath]:
    """An empty list is a mistake, such as a pattern that matched no file."""
    found = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not found:
        raise KotokuraError(f"{option_name(name)} is empty. Name at least one file or folder.")
    return found


def as_strings(labels: Labels | None) -> tuple[str, ...]:
    if labels is None:
        return ()
    if isinstance(labels, str | int):
        return (str(labels),)
    return tuple(map(str, labels))


def as_choice(name: str, names: Names | None) -> tuple[str, ...]:
    """For an argument where None means all. An empty list must not mean that too."""
    chosen = as_strings(names)
    if names is not None and not chosen:
        raise KotokuraError(f"{option_name(name)} is an empty list. Name one, or leave it out.")
    return chosen


def as_assignments(assignments: Assignments | None) -> tuple[str, ...]:
    """`{"task": ["a", "b"]}` gives "task=a" and "task=b"."""
    if not isinstance(assignments, Mapping):
        return as_strings(assignments)
    found: list[str] = []
    for key, values in assignments.items():
        texts = as_strings(values)
        if not texts:
            raise KotokuraError(f"The list for {key!r} is empty. Give it at least one value.")
        found += [f"{key}={text}" for text in texts]
    return tuple(found)


def table_settings(
    column: Assignments | None, header: bool | None, sheet: str | None, encoding: str | None
) -> TableSettings:
    columns = []
    for assignment in as_assignments(column):
        role, _, name = assignment.partition("=")
        if not name.strip():
            raise KotokuraError(
                f"{option_name('column')} needs a role and a header or position, as in"
                f" {option(column={'weight': 3})}, not only {role}."
            )
        columns.append((role.strip().lower(), name))
    return TableSettings(tuple(columns), header, sheet, encoding)


def settings_from[Settings](kind: type[Settings], arguments: Mapping[str, Any]) -> Settings:
    """Fill a dataclass with the arguments that have the names of its fields."""
    return kind(**{field.name: arguments[field.name] for field in fields(kind)})  # type: ignore[arg-type]
