"""Writes the command, Python and schema references from the code. Run it with `make docs`."""

import inspect
import re
import tempfile
import textwrap
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from enum import EnumType
from pathlib import Path
from typing import Any, get_args

import typer

import kotokura
from kotokura.cli.main import app
from kotokura.warehouse import Warehouse, catalogue, definitions
from kotokura.warehouse.advice import Placeholder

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
    yield from (_option_row(each) for each in command.params if not each.hidden)
    yield ""


def _option_row(option: Any) -> str:
    title = option.name.upper()
    if option.param_type_name == "option":
        title = ", ".join(option.opts + option.secondary_opts)
    default = ""
    if option.required:
        default = "required"
    elif option.default is not None and option.default is not False:
        default = f"`{option.default}`"
    meaning = option.help
    if choices := _choices(option.type_descriptor.annotation):
        meaning += f" One of: {', '.join(choices)}."
    return f"| `{title}` | {default} | {meaning} |"


def _choices(annotation: Any) -> list[str]:
    """The values of an enum or a `Literal`, also inside `list[...]` or `... | None`."""
    if isinstance(annotation, str):
        return [annotation]
    if isinstance(annotation, EnumType):
        return list(map(str, annotation))
    return [choice for inner in get_args(annotation) for choice in _choices(inner)]


def python() -> str:
    lines = [
        NOTICE,
        "# Python\n",
        "[From Python](../python.md) shows these in use. An argument means the same as the"
        " [option](commands.md) of its name. `model`, `pair_set`, `method`, `study` and `relation`"
        " choose the rows of a function that reads. For a table, `column` gives the header or"
        " position of a role, `header` says whether there is one, and `sheet` and `encoding` are"
        " needed only if they cannot be told. A stored step is reused. If its input,"
        " settings or rules have changed, `replace` computes it again and drops the results made"
        " from it.\n",
    ]
    public = {name: getattr(kotokura, name) for name in kotokura.__all__}
    lines.append("## Functions\n")
    lines += [_function(name, each) for name, each in public.items() if inspect.isfunction(each)]
    lines.append("## Classes\n")
    lines += [_class(name, each) for name, each in public.items() if inspect.isclass(each)]
    methods = (
        Warehouse.open,
        Warehouse.query,
        Warehouse.close,
        Warehouse.close_all,
        kotokura.Vectors.to_gensim,
    )
    lines.append("## Methods\n")
    lines += [_function(each.__qualname__, each) for each in methods]
    return "\n".join(lines)


def _function(name: str, function: Any) -> str:
    """The signature is shown without types, which would double its length."""
    parameters = [
        each.replace(annotation=each.empty, default=_short(each.default))
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    call = textwrap.fill(f"{name}{inspect.Signature(parameters)}", 96, subsequent_indent="    ")
    return f"### `{name}`\n\n```\n{call}\n```\n\n{inspect.getdoc(function)}\n"


def _short(default: Any) -> Any:
    return Placeholder(default.__name__) if inspect.isfunction(default) else default


def _class(name: str, kind: Any) -> str:
    text = f"### `{name}`\n\n{inspect.getdoc(kind)}\n"
    if is_dataclass(kind):
        text += f"\nFields: {', '.join(f'`{field.name}`' for field in fields(kind))}.\n"
    return text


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
                lines.append(f"### `{each.name}`\n\n{each.comment}\n")
                lines.append("| Column | Meaning |\n|---|---|")
                for name, text in catalogue.descriptions(warehouse, each.name).items():
                    lines.append(f"| `{name}` | {text} |")
                lines.append("")
    lines.append("## Macros\n")
    for name, each in sorted(definitions.by_name("macros").items()):
        parameters = " ".join(re.findall(rf"(?s)MACRO {name}\((.*?)\) AS", each.sql)[0].split())
        lines.append(f"### `{name}({parameters})`\n\n{each.comment}\n")
    return "\n".join(lines)


PAGES = {"commands.md": commands, "python.md": python, "schema.md": schema}

if __name__ == "__main__":
    for page, write in PAGES.items():
        (Path(__file__).parent / "reference" / page).write_text(write(), encoding="utf-8")
