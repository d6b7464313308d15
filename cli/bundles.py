"""Lets commands share a group of options: a function whose parameters are the options."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any


def bundled(
    **makers: Callable[..., object],
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Replace each named parameter of a command by the options of the function that makes it."""
    options = {name: inspect.signature(maker).parameters for name, maker in makers.items()}

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        shown = {
            each.name: each.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for own in inspect.signature(command).parameters.values()
            for each in (options[own.name].values() if own.name in makers else [own])
        }
        kept = inspect.signature(command).parameters.keys() - makers.keys()

        @wraps(command)
        def run(**given: Any) -> None:
            made = {
                name: makers[name](**{key: given[key] for key in options[name]}) for name in makers
            }
            command(**{key: given[key] for key in kept}, **made)

        run.__signature__ = inspect.Signature(list(shown.values()))  # type: ignore[attr-defined]
        run.__annotations__ = {name: each.annotation for name, each in shown.items()}
        return run

    return decorate
