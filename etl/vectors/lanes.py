"""Arithmetic on sixteen floats at once, for numba, and the row operations built from it.

The trainer's matrices are so small that BLAS spends half its time packing them. LLVM maps these
lanes to whatever vector registers the machine has. The width of a matrix must be a multiple of
`WIDTH`, as it is in those that `aligned` makes.

An intrinsic returns its signature, and a function `emit` that writes its LLVM instructions.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model
from numpy.typing import NDArray

from kotokura.etl.running.compiling import intrinsic, kernel

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]

WIDTH = 16
# The products take this many rows at a time, which fills AVX2's registers.
TILE = 5

_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_INDEX = ir.IntType(32)
# The arguments of `llvm.prefetch`.
_FOR_READING, _MODERATE_LOCALITY, _DATA_CACHE = _INDEX(0), _INDEX(2), _INDEX(1)


def round_up(number: int, multiple: int) -> int:
    return number + -number % multiple


def aligned(rows: int, columns: int) -> Floats:
    """Zeros, with the columns rounded up to whole lanes and each row on its own cache lines."""
    columns = round_up(columns, WIDTH)
    space = np.zeros(rows * columns + WIDTH, np.float32)
    # Skip the floats before the first address that is a multiple of the size of the lanes.
    start = -space.ctypes.data // space.itemsize % WIDTH
    return space[start : start + rows * columns].reshape(rows, columns)


class _Lanes(types.Type):
    pass


_LANES = _Lanes("lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)  # type: ignore[no-untyped-call]


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    matrix = context.make_array(kind)(context, builder, values[0])
    pointer = cgutils.get_item_pointer(context, builder, kind, matrix, values[1:3])
    return builder.bitcast(pointer, _VECTOR.as_pointer())


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column : column + WIDTH]"""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return _LANES(matrix, types.intp, types.intp), emit


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Any:
    """matrix[row, column : column + WIDTH] = lanes"""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[3], _address(context, builder, signature, values), align=4)

    return types.void(matrix, types.intp, types.intp, _LANES), emit


@intrinsic
def _prefetch(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer = _address(context, builder, signature, values)
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, _INDEX, _INDEX, _INDEX])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [pointer, _FOR_READING, _MODERATE_LOCALITY, _DATA_CACHE])

    return types.void(matrix, types.intp, types.intp), emit


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """The number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), values[0], _INDEX(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, WIDTH)(None))

    return _LANES(types.float32), emit


@intrinsic
def plus(_: Any, start: Any, first: Any, second: Any) -> Any:
    """start + first * second, lane by lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        product = builder.fmul(values[1], values[2], flags=["fast"])
        return builder.fadd(values[0], product, flags=["fast"])

    return _LANES(_LANES, _LANES, _LANES), emit


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    """The sum of the lanes."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _VECTOR])
        name = f"llvm.vector.reduce.fadd.v{WIDTH}f32"
        function = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(function, [ir.FloatType()(0), values[0]], fastmath=["fast"])

    return types.float32(_LANES), emit


@kernel
def prefetch(matrix: Floats, row: Any) -> None:
    """Rows of rare words come from main memory, so ask for them early."""
    for column in range(0, matrix.shape[1], WIDTH):
        _prefetch(matrix, row, column)


@kernel
def clear_row(matrix: Floats, row: Any) -> None:
    for column in range(0, matrix.shape[1], WIDTH):
        store(matrix, row, column, spread(0))


@kernel
def sum_rows(out: Floats, row: Any, first: Floats, i: Any, second: Floats, j: Any) -> None:
    """out[row] = first[i] + second[j]"""
    for column in range(0, out.shape[1], WIDTH):
        store(out, row, column, plus(load(first, i, column), spread(1), load(second, j, column)))


@kernel
def add_row(out: Floats, row: Any, weight: Any, matrix: Floats, i: Any) -> None:
    """out[row] += weight * matrix[i]"""
    for column in range(0, out.shape[1], WIDTH):
        store(
            out, row, column, plus(load(out, row, column), spread(weight), load(matrix, i, column))
        )


@kernel
def dot_rows(first: Floats, i: Any, second: Floats, j: Any) -> Any:
    """first[i] @ second[j]"""
    sums = spread(0)
    for column in range(0, first.shape[1], WIDTH):
        sums = plus(sums, load(first, i, column), load(second, j, column))
    return total(sums)


@kernel
def dot_products(out: Floats, first: Floats, rows: Ints, second: Floats, count: int) -> None:
    """out = first[rows] @ second[:count].T, where `len(rows)` is a multiple of `TILE`."""
    for i in range(0, len(rows), TILE):
        r0, r1, r2, r3, r4 = rows[i], rows[i + 1], rows[i + 2], rows[i + 3], rows[i + 4]
        for j in range(count):
            s0 = s1 = s2 = s3 = s4 = spread(0)
            for column in range(0, first.shape[1], WIDTH):
                lanes = load(second, j, column)
                s0 = plus(s0, lanes, load(first, r0, column))
                s1 = plus(s1, lanes, load(first, r1, column))
                s2 = plus(s2, lanes, load(first, r2, column))
                s3 = plus(s3, lanes, load(first, r3, column))
                s4 = plus(s4, lanes, load(first, r4, column))
            for at, sums in enumerate((s0, s1, s2, s3, s4)):
                out[i + at, j] = total(sums)


@kernel
def add_products(out: Floats, rows: Ints, weights: Floats, matrix: Floats, sources: Ints) -> None:
    """out[rows] += weights @ matrix[sources], where `len(rows)` is a multiple of `TILE`.

    A row may be named twice, and then gets both sums.
    """
    for i in range(0, len(rows), TILE):
        for column in range(0, out.shape[1], WIDTH):
            s0 = s1 = s2 = s3 = s4 = spread(0)
            for j in range(len(sources)):
                lanes = load(matrix, sources[j], column)
                s0 = plus(s0, lanes, spread(weights[i, j]))
                s1 = plus(s1, lanes, spread(weights[i + 1, j]))
                s2 = plus(s2, lanes, spread(weights[i + 2, j]))
                s3 = plus(s3, lanes, spread(weights[i + 3, j]))
                s4 = plus(s4, lanes, spread(weights[i + 4, j]))
            for at, sums in enumerate((s0, s1, s2, s3, s4)):
                store(
                    out,
                    rows[i + at],
                    column,
                    plus(load(out, rows[i + at], column), spread(1), sums),
                )
