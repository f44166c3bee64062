"""Vector registers for compiled code, as LLVM vectors, which it lowers for any processor.

A `Lanes` is LANES floats side by side. It takes + - * / with another or with a number, lane by
lane, and a product that is then added to becomes one fused instruction.
"""

import operator
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from canen_db.engines.fast.compiling import FEATURES

# Without AVX-512 there are too few registers for six sums of 16 lanes.
LANES = 16 if "+avx512f" in FEATURES else 8

Lanes: TypeAlias = Any
Matrix: TypeAlias = NDArray[np.float32]
# An intrinsic is given its arguments' types, and returns its signature and what emits its code.
Intrinsic: TypeAlias = tuple[Any, Callable[..., Any]]
intrinsic: Callable[[Callable[..., Intrinsic]], Callable[..., Lanes]] = extending.intrinsic

_INT = ir.IntType(32)
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_CACHE_LINE = 64


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def zeros(n_rows: int, n_columns: int) -> Matrix:
    """Return a matrix whose rows are padded to whole lanes, so that no load spans cache lines."""
    width = -(-n_columns // LANES) * LANES
    memory = np.zeros(n_rows * width + _CACHE_LINE // 4, np.float32)
    start = -memory.ctypes.data % _CACHE_LINE // 4
    return memory[start : start + n_rows * width].reshape(n_rows, width)


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> Intrinsic:
    """Return the lanes that begin at matrix[row, column]."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return _LANES(matrix, types.intp, types.intp), emit


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Intrinsic:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[3], _address(context, builder, signature, values), align=4)

    return types.void(matrix, types.intp, types.intp, _LANES), emit


@intrinsic
def prefetch(_: Any, matrix: Any, row: Any, column: Any) -> Intrinsic:
    """Start to bring matrix[row, column] into the nearest cache."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values)
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        to_read, nearest, data = _INT(0), _INT(3), _INT(1)
        builder.call(function, [address, to_read, nearest, data])

    return types.void(matrix, types.intp, types.intp), emit


@intrinsic
def pack(_: Any, numbers: Any) -> Intrinsic:
    """Return a tuple's numbers in the first lanes, and zero in the others."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _VECTOR(None)
        for lane, kind in enumerate(numbers):
            number = builder.extract_value(values[0], lane)
            number = context.cast(builder, number, kind, types.float32)
            vector = builder.insert_element(vector, number, _INT(lane))
        return vector

    return _LANES(numbers), emit


@intrinsic
def sums(_: Any, vectors: Any) -> Intrinsic:
    """Return the sum of each of a tuple's vectors, in the first lanes. The others mean nothing."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        # Each round halves the lanes that a sum is spread over, and fits two vectors into one.
        parts, half = cgutils.unpack_tuple(builder, values[0]), LANES // 2
        while half:
            lower = [lane for lane in range(2 * LANES) if not lane & half]
            upper = [lane + half for lane in lower]
            parts = [
                builder.fadd(_shuffle(builder, a, b, lower), _shuffle(builder, a, b, upper))
                for a, b in zip(parts[::2], [*parts[1::2], parts[-1]], strict=False)
            ]
            half //= 2
        return parts[0]

    return _LANES(vectors), emit


@intrinsic
def clip(_: Any, lanes: Any, limit: Any) -> Intrinsic:
    """Return the lanes, with those further than `limit` from zero brought back to it."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, high = values[0], _widen(context, builder, values[1], limit)
        for beyond, bound in ((">", high), ("<", builder.fneg(high))):
            vector = builder.select(builder.fcmp_ordered(beyond, vector, bound), bound, vector)
        return vector

    return _LANES(_LANES, limit), emit


def _widen(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """Return a number in every lane. Lanes are returned as they are."""
    if kind == _LANES:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_VECTOR(None), number, _INT(0))
    return _shuffle(builder, first, first, [0] * LANES)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Return where the lanes begin. Under NUMBA_BOUNDSCHECK, check the last one and the first."""
    kind, (matrix, row, column) = signature.args[0], values[:3]
    array = context.make_array(kind)(context, builder, matrix)
    for place in (builder.add(column, column.type(LANES - 1)), column):
        pointer = cgutils.get_item_pointer(
            context, builder, kind, array, [row, place], boundscheck=context.enable_boundscheck
        )
    return builder.bitcast(pointer, _VECTOR.as_pointer())


def _shuffle(builder: Any, a: Any, b: Any, lanes: Sequence[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(_INT, LANES)(list(lanes)))


def _define(operation: Callable[..., Any], instruction: str) -> None:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b = (_widen(context, builder, *one) for one in zip(values, signature.args, strict=True))
        return getattr(builder, instruction)(a, b, flags=["contract"])

    type_callable(operation)(lambda _: lambda a, b: _LANES if _LANES in (a, b) else None)
    for kinds in product([_LanesType, types.Number], repeat=2):
        if _LanesType in kinds:
            lower_builtin(operation, *kinds)(emit)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
