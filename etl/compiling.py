"""How this package's numba kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba import extending

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, so that loops vectorize. NaN and infinity keep their meaning.
_MATH = {"reassoc", "contract", "arcp", "nsz"}


def kernel(function: Function) -> Function:
    """Compiled once per machine, and run without the GIL so that threads use all cores."""
    jit = numba.njit(cache=True, nogil=True, fastmath=_MATH, error_model="numpy")
    return cast(Function, jit(function))


def exact_kernel(function: Function) -> Function:
    """For rankings, where equal vectors must get equal scores."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def intrinsic(function: Callable[..., Any]) -> Callable[..., Any]:
    """Code that writes LLVM instructions. Kernels call it without its first argument."""
    return cast(Callable[..., Any], extending.intrinsic(function))
