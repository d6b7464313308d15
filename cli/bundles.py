"""Lets commands share a group of options, which is called a bundle here.

A bundle is a function whose parameters are the options. With `@bundled(table=options.table)`, a
command shows those options in place of its parameter `table`, and gets what the bundle returns.
"""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

Command = Callable[..., None]
# What most bundles return: their options, as keyword arguments for a function of the API.
Arguments = dict[str, Any]


def bundled(**bundles: Callable[..., object]) -> Callable[[Command], Command]:
    options_of = {name: inspect.signature(bundle).parameters for name, bundle in bundles.items()}

    def decorate(command: Command) -> Command:
        own = inspect.signature(command).parameters
        shown: dict[str, inspect.Parameter] = {}
        for name, parameter in own.items():
            shown |= options_of.get(name, {name: parameter})

        @wraps(command)
        def run(**given: Any) -> None:
            arguments = {name: given[name] for name in own if name not in bundles}
            for name, bundle in bundles.items():
                arguments[name] = bundle(**{option: given[option] for option in options_of[name]})
            command(**arguments)

        # typer makes the options from the signature and the annotations.
        keywords = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in shown.values()]
        run.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in keywords}
        return run

    return decorate
