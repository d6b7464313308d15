"""What every public function does around its own work."""

import inspect
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps

from kotokura.report.results import Result
from kotokura.warehouse import KotokuraWarning, advice, arguments, failures


def public[**Parameters, Returned](
    function: Callable[Parameters, Returned],
) -> Callable[Parameters, Returned]:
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
                warehouse.forget_users_own()
                explaining.enter_context(failures.explained(warehouse.path))
                explaining.enter_context(failures.advising_upgrade(warehouse.connection))
            returned = function(*bound.args, **bound.kwargs)
        if isinstance(returned, Result) and not advice.is_command_line():
            _tell(returned)
        return returned

    return call


def _tell(result: Result) -> None:
    """A command prints all of its notes, but a script may never look at its result."""
    import logging

    logging.getLogger("kotokura").info("%s", result)
    for warning in result.warnings:
        # Level 3 is the user's line, above this function and the decorator.
        warnings.warn(warning, KotokuraWarning, stacklevel=3)
