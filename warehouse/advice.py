"""How a message names an option or a command, for a user in Python or at the command line.

    option_name("min_count")     --min-count          `min_count`
    option(replace=True)         --replace            replace=True
    option(stimuli=FILE)         --stimuli FILE       stimuli=FILE
    option(yes=["f", "j"])       --yes f --yes j      yes=['f', 'j']
    option(column={"word": 2})   --column word=2      column={'word': 2}
    command("upgrade")           `kotokura upgrade`   `kotokura.upgrade(warehouse)`

Call these when the message is made. At import time, nobody knows yet who will read it.
"""

import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

# One process has one user, and its threads must agree on who that is.
_is_command_line = False


class Placeholder(str):
    """A word that the user must replace, such as FILE. It is shown without quotes."""

    def __repr__(self) -> str:
        return str(self)


FILE = Placeholder("FILE")
FOLDER = Placeholder("FOLDER")
HEADER = Placeholder("HEADER")
NAME = Placeholder("NAME")
PATH = Placeholder("PATH")
SOURCE = Placeholder("SOURCE")
VALUE = Placeholder("VALUE")
WORD = Placeholder("WORD")


def is_command_line() -> bool:
    return _is_command_line


@contextmanager
def audience(*, is_command_line: bool) -> Iterator[None]:
    """Inside this block, messages are worded for that user. Outside, they are for Python."""
    global _is_command_line
    before = _is_command_line
    _is_command_line = is_command_line
    try:
        yield
    finally:
        _is_command_line = before


def call_for[Result](
    is_command_line: bool, function: Callable[..., Result], *arguments: object
) -> Result:
    """Lets a worker process word its messages as its parent does."""
    with audience(is_command_line=is_command_line):
        return function(*arguments)


def option_name(name: str) -> str:
    """An option without a value, as in "Lower --min-count"."""
    return _flag(name) if _is_command_line else f"`{name}`"


def option(**values: object) -> str:
    """Options with their values, as the user would type them."""
    if not _is_command_line:
        return ", ".join(f"{name}={value!r}" for name, value in values.items())
    return " ".join(word for name, value in values.items() for word in _typed(name, value))


def command(name: str, /, *arguments: str, **values: object) -> str:
    """A whole command or call, in backquotes. `name` is the command's, such as "load corpus"."""
    return f"`{command_text(name, *arguments, **values)}`"


def command_text(name: str, /, *arguments: str, **values: object) -> str:
    options = [option(**values)] if values else []
    if _is_command_line:
        return " ".join(["kotokura", name, *map(_quoted, arguments), *options])
    if name == "report":
        # In Python, `kotokura.report` is a package. Two functions do that command's work.
        name = "table" if arguments else "findings"
    inside = ", ".join(["warehouse", *map(repr, arguments), *options])
    return f"{_function(name)}({inside})"


def command_name(name: str) -> str:
    """A command that is only pointed to, as in "See `kotokura train`"."""
    return f"`kotokura {name}`" if _is_command_line else f"`{_function(name)}`"


def help_for(name: str) -> str:
    """How to read a command's documentation."""
    return f"`kotokura {name} --help`" if _is_command_line else f"`help({_function(name)})`"


def warehouse_option() -> str:
    """What chooses the warehouse file, as in "Choose another --db"."""
    return "--db" if _is_command_line else "`Warehouse.open(path)`"


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _function(command: str) -> str:
    return "kotokura." + command.replace(" ", "_")


def _typed(name: str, value: object) -> Iterator[str]:
    """The words of one option. A list repeats the option, and a mapping gives KEY=VALUE."""
    if value is True:
        yield _flag(name)
    elif isinstance(value, Mapping):
        for key, entry in value.items():
            for each in entry if isinstance(entry, list) else [entry]:
                yield from _typed(name, f"{key}={each}")
    elif isinstance(value, list):
        for each in value:
            yield from _typed(name, each)
    else:
        yield _flag(name)
        yield f"{value:g}" if isinstance(value, float) else _quoted(str(value))


def _quoted(word: str) -> str:
    """Quoted for a shell. `shlex` alone would also quote every word that is not ASCII."""
    return word if re.fullmatch(r"[\w@%+=:,./-]+", word) else shlex.quote(word)
