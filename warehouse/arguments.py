"""Checks what a caller passed against its type annotation, before any work is done."""

import os
import reprlib
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import fields
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from kotokura.warehouse.advice import option_name
from kotokura.warehouse.errors import KotokuraError

# gensim and DuckDB both take a signed integer of 32 bits.
LARGEST_NUMBER = 2**31 - 1

_DESCRIPTIONS = {
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "a string",
    os.PathLike: "a path",
    Iterable: "a list of these",
    Mapping: "a dict",
    Callable: "a function",
}


class _MisfitError(Exception):
    """`value` does not fit. It is an argument, or one item of an argument."""

    def __init__(self, value: object) -> None:
        self.value = value


def check_range(name: str, value: int | None, least: int = 1, most: int = LARGEST_NUMBER) -> None:
    """None passes: it stands for an option that was not given."""
    check_at_least(name, value, least)
    if value is not None and value > most:
        raise KotokuraError(f"{option_name(name)} has a limit of {most:,}.")


def check_at_least(name: str, value: int | None, least: int) -> None:
    if value is not None and value < least:
        raise KotokuraError(f"{option_name(name)} must be {least} or more.")


def check_fields(settings: Any) -> None:
    """Check each field of a frozen dataclass. Call it in `__post_init__`."""
    for field in fields(settings):
        value = checked(field.name, getattr(settings, field.name), field.type)
        object.__setattr__(settings, field.name, value)


def checked(name: str, value: object, annotation: Any) -> Any:
    """The value in plain types: NumPy's numbers become Python's, and any iterable a list."""
    try:
        return _converted(value, annotation)
    except _MisfitError as misfit:
        shown = _shown(misfit.value)
        if misfit.value is value:
            problem = f"must be {_described(annotation)}, not {shown}"
        else:
            problem = f"cannot hold {shown}"
        raise KotokuraError(f"{option_name(name)} {problem}.") from None


def _alternatives(annotation: Any) -> tuple[Any, ...]:
    """`str | None` gives `str` and `NoneType`."""
    if get_origin(annotation) in (Union, UnionType):
        return get_args(annotation)
    return (annotation,)


def _converted(value: Any, annotation: Any) -> Any:
    for alternative in _alternatives(annotation):
        if _fits(value, alternative):
            return _plain(value, alternative)
    raise _MisfitError(value)


def _fits(value: Any, annotation: Any) -> bool:
    """Looks at the value itself, and not yet at its items."""
    kind = get_origin(annotation) or annotation
    if kind is Literal:
        return isinstance(value, str) and value in get_args(annotation)
    if kind is bool:
        return _is_boolean(value)
    if kind is int:
        return isinstance(value, Integral) and not _is_boolean(value)
    if kind is float:
        return isinstance(value, Real) and not _is_boolean(value)
    if kind is Iterable:
        # Iterating these would give letters, keys or columns, which the caller cannot mean.
        is_whole = isinstance(value, str | bytes | Mapping) or _is_frame(value)
        return isinstance(value, Iterable) and not is_whole
    return isinstance(value, kind)


def _plain(value: Any, annotation: Any) -> Any:
    kind = get_origin(annotation) or annotation
    if kind in (bool, int, float, str):
        return kind(value)
    if kind is Iterable:
        [of_item] = get_args(annotation)
        # A set has no order of its own, and the order of files changes what is stored.
        items = sorted(value, key=str) if isinstance(value, Set) else value
        return [_converted(item, of_item) for item in items]
    if kind is Mapping:
        of_key, of_item = get_args(annotation)
        return {_converted(key, of_key): _converted(item, of_item) for key, item in value.items()}
    return value


def _is_boolean(value: object) -> bool:
    """NumPy's type is also named bool. Asking by name avoids importing NumPy."""
    return type(value).__name__ == "bool"


def _is_frame(value: object) -> bool:
    return hasattr(type(value), "columns")


def _described(annotation: Any) -> str:
    """Such as "a string, a path or a list of these"."""
    choices: list[str] = []
    for alternative in _alternatives(annotation):
        kind = get_origin(alternative) or alternative
        if kind is Literal:
            choices += map(repr, get_args(alternative))
        elif kind is not NoneType:
            choices.append(_DESCRIPTIONS.get(kind) or f"a {kind.__name__}")
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last


def _shown(value: object) -> str:
    if _is_frame(value):
        return f"a {type(value).__name__}"
    return reprlib.repr(value)
