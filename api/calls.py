"""What every public function does around its own work."""

import inspect
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from typing import ParamSpec, TypeVar

from kotokura.report.results import Result
from kotokura.warehouse import KotokuraWarning, advice, arguments, failures

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")


def public(function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
    """Check each argument against its annotation, and give DuckDB's failures a clear message."""
    signature = inspect.signature(function)

    @wraps(function)
    def call(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Returned:
        try:
            bound = signature.bind(*args, **kwargs)
        except TypeError as error:
            raise TypeError(f"{function.__name__}() {error}") from None
        for name, value in bound.arguments.items():
            annotation = signature.parameters[name].annotation
            bound.arguments[name] = arguments.checked(name, value, annotation)
        with ExitStack() as explaining:
            if warehouse := bound.arguments.get("warehouse"):
                warehouse.check_open()
                explaining.enter_context(failures.explained(warehouse.path))
                explaining.enter_context(failures.advising_upgrade(warehouse))
            returned = function(*bound.args, **bound.kwargs)
        # A command prints all notes, but a script may never look at its result.
        if isinstance(returned, Result) and not advice.is_command_line():
            for warning in returned.warnings:
                warnings.warn(warning, KotokuraWarning, stacklevel=2)
        return returned

    return call
