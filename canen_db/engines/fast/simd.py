"""SIMD vectors for numba, as LLVM vector types, which LLVM can compile for any processor.

A `SimdVector` holds LANES 32-bit floats. The operators + - * / work lane by lane, between two
vectors or between a vector and a number, and a * b + c compiles to one fused multiply-add.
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

from canen_db.base.arrays import Matrix
from canen_db.engines.fast.compiling import FEATURES

# Without AVX-512 there are too few registers for the six accumulators of `update` at 16 lanes.
LANES = 16 if "+avx512f" in FEATURES else 8

SimdVector: TypeAlias = Any
# A numba intrinsic receives its arguments' types, and returns its signature and a code generator.
Intrinsic: TypeAlias = tuple[Any, Callable[..., Any]]
intrinsic: Callable[[Callable[..., Intrinsic]], Callable[..., SimdVector]] = extending.intrinsic

_INT = ir.IntType(32)
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_CACHE_LINE = 64


class _SimdType(types.Type):  # type: ignore[misc]
    pass


_SIMD = _SimdType("SimdVector")
register_model(_SimdType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def zeros(n_rows: int, n_columns: int) -> Matrix:
    """Return an aligned matrix, padded to a multiple of LANES columns, for `load` and `store`."""
    width = -(-n_columns // LANES) * LANES
    memory = np.zeros(n_rows * width + _CACHE_LINE // 4, np.float32)
    start = -memory.ctypes.data % _CACHE_LINE // 4
    return memory[start : start + n_rows * width].reshape(n_rows, width)


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> Intrinsic:
    """Return matrix[row, column : column + LANES] as a SIMD vector."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return _SIMD(matrix, types.intp, types.intp), emit


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Intrinsic:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[3], _address(context, builder, signature, values), align=4)

    return types.void(matrix, types.intp, types.intp, _SIMD), emit


@intrinsic
def prefetch(_: Any, matrix: Any, row: Any, column: Any) -> Intrinsic:
    """Start loading matrix[row, column] into the L1 cache, without waiting for it."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values)
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, high_locality, data_cache = _INT(0), _INT(3), _INT(1)
        builder.call(function, [address, for_reading, high_locality, data_cache])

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

    return _SIMD(numbers), emit


@intrinsic
def horizontal_sums(_: Any, vectors: Any) -> Intrinsic:
    """Return a vector whose lane i is the sum of vectors[i]. The remaining lanes are undefined."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        # Each round adds the two halves of every partial sum, and packs two vectors into one.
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

    return _SIMD(vectors), emit


@intrinsic
def clip(_: Any, lanes: Any, limit: Any) -> Intrinsic:
    """Clip each lane to [-limit, limit]."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, high = values[0], _broadcast(context, builder, values[1], limit)
        for comparison, bound in ((">", high), ("<", builder.fneg(high))):
            vector = builder.select(builder.fcmp_ordered(comparison, vector, bound), bound, vector)
        return vector

    return _SIMD(_SIMD, limit), emit


def _broadcast(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """Return a vector with the number in every lane. A vector is returned unchanged."""
    if kind == _SIMD:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_VECTOR(None), number, _INT(0))
    return _shuffle(builder, first, first, [0] * LANES)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Return &matrix[row, column]. Under NUMBA_BOUNDSCHECK, check the last lane and the first."""
    kind, (matrix, row, column) = signature.args[0], values[:3]
    array = context.make_array(kind)(context, builder, matrix)
    for index in (builder.add(column, column.type(LANES - 1)), column):
        pointer = cgutils.get_item_pointer(
            context, builder, kind, array, [row, index], boundscheck=context.enable_boundscheck
        )
    return builder.bitcast(pointer, _VECTOR.as_pointer())


def _shuffle(builder: Any, a: Any, b: Any, lanes: Sequence[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(_INT, LANES)(list(lanes)))


def _define_operator(operation: Callable[..., Any], instruction: str) -> None:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        left, right = signature.args
        a = _broadcast(context, builder, values[0], left)
        b = _broadcast(context, builder, values[1], right)
        return getattr(builder, instruction)(a, b, flags=["contract"])

    type_callable(operation)(lambda _: lambda a, b: _SIMD if _SIMD in (a, b) else None)
    for kinds in product([_SimdType, types.Number], repeat=2):
        if _SimdType in kinds:
            lower_builtin(operation, *kinds)(emit)


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
