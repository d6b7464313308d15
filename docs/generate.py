"""Writes the command and schema references from the code. Run it with `make docs`."""

import re
import tempfile
from collections.abc import Iterator
from enum import EnumType
from pathlib import Path
from typing import Any, get_args

import typer

from kotokura.cli.main import app
from kotokura.warehouse import Warehouse, catalogue, definitions

NOTICE = "<!-- Written by `make docs`. Edit the code, not this page. -->\n"


def commands() -> str:
    start = (
        "# Commands\n\nResults go to standard output, and notes to standard error. A mistake exits"
        " with one message and stores nothing. `KOTOKURA_DB` sets the default of `--db`.\n"
    )
    return "\n".join([NOTICE, start, *_sections(typer.main.get_command(app), "kotokura")])


def _sections(command: Any, name: str) -> Iterator[str]:
    if hasattr(command, "commands"):
        for title, each in sorted(command.commands.items()):
            yield from _sections(each, f"{name} {title}")
        return
    yield f"## `{name}`\n\n{command.help}\n\n| Option | Default | Meaning |\n|---|---|---|"
    for each in command.params:
        if each.hidden:
            continue
        is_option = each.param_type_name == "option"
        title = ", ".join(each.opts + each.secondary_opts) if is_option else each.name.upper()
        has_default = each.default is not None and each.default is not False
        default = "required" if each.required else f"`{each.default}`" * has_default
        choices = _choices(each.type_descriptor.annotation)
        yield f"| `{title}` | {default} | {each.help}{f' One of: {choices}.' * bool(choices)} |"
    yield ""


def _choices(annotation: Any) -> str:
    if isinstance(annotation, str):
        return annotation
    members = (
        list(map(str, annotation)) if isinstance(annotation, EnumType) else get_args(annotation)
    )
    return ", ".join(filter(None, map(_choices, members)))


def schema() -> str:
    lines = [NOTICE, "# Tables, views and macros\n", "The file holds these texts as comments.\n"]
    groups = {"Views": definitions.by_name("views").values(), "Tables": definitions.tables()}
    with (
        tempfile.TemporaryDirectory() as folder,
        Warehouse.open(Path(folder) / "a.duckdb", write=True) as warehouse,
    ):
        for title, group in groups.items():
            lines.append(f"## {title}\n")
            for each in sorted(group, key=lambda each: each.name):
                lines.append(
                    f"### `{each.name}`\n\n{each.comment}\n\n| Column | Meaning |\n|---|---|"
                )
                columns = catalogue.descriptions(warehouse, each.name)
                lines += [*(f"| `{name}` | {text} |" for name, text in columns.items()), ""]
    lines.append("## Macros\n")
    for name, each in sorted(definitions.by_name("macros").items()):
        parameters = " ".join(re.findall(rf"(?s)MACRO {name}\((.*?)\) AS", each.sql)[0].split())
        lines.append(f"### `{name}({parameters})`\n\n{each.comment}\n")
    return "\n".join(lines)


PAGES = {"commands.md": commands, "schema.md": schema}

if __name__ == "__main__":
    for page, write in PAGES.items():
        (Path(__file__).parent / "reference" / page).write_text(write(), encoding="utf-8")
