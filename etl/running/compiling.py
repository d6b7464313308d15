"""How this package's numba kernels are compiled."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

import numba
from numba import extending

# Sums may be reordered, so that loops vectorize. NaN and infinity keep their meaning.
_MATH = {"reassoc", "contract", "arcp", "nsz"}


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compiled once per machine, and run without the GIL so that threads use all cores."""
    return _compiled(function, fastmath=_MATH)


def exact_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel that reorders no sums. In a ranking, equal vectors must get equal scores."""
    return _compiled(function, fastmath=False)


def _compiled[Function: Callable[..., Any]](
    function: Function, *, fastmath: set[str] | bool
) -> Function:
    jit = partial(numba.njit, nogil=True, fastmath=fastmath, error_model="numpy")
    try:
        return cast(Function, jit(cache=True)(function))
    except RuntimeError:
        # numba found no folder to write to, so every run compiles. A shared temporary folder
        # would not do: other users could put code in it.
        return cast(Function, jit(cache=False)(function))


def intrinsic(function: Callable[..., Any]) -> Callable[..., Any]:
    """Marks a function that generates LLVM code. Kernels call it without its first argument."""
    return cast(Callable[..., Any], extending.intrinsic(function))
