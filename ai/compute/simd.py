"""Vector arithmetic for numba, on 128 bytes at a time: 32 floats, or 16 doubles.

Left to itself, the compiler makes poor use of vectors in these loops. LLVM lowers this type to
whatever the processor has. Indices count whole vectors, and nothing is bounds-checked.
"""

from collections.abc import Callable
from math import prod
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from ai.compute.arrays import Array

VECTOR_BYTES = 128


def vectors(shape: tuple[int, ...], dtype: Any) -> Array:
    """An empty array of vectors: its last axis, after `shape`, is the lanes."""
    raw = np.empty((prod(shape) + 1) * VECTOR_BYTES, np.uint8)
    start = -raw.ctypes.data % VECTOR_BYTES  # a vector that straddles cache lines loads slowly
    lanes = VECTOR_BYTES // np.dtype(dtype).itemsize
    return np.reshape(raw[start : start - VECTOR_BYTES].view(dtype), (*shape, lanes))


def _instruction(describe: Callable[..., Any]) -> Callable[..., Any]:
    """From a function that takes numba's types and returns a signature and its code."""
    return cast(Callable[..., Any], intrinsic(describe))


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")

    @property
    def vector(self) -> Any:
        element = ir.FloatType() if self.dtype.bitwidth == 32 else ir.DoubleType()
        return ir.VectorType(element, VECTOR_BYTES * 8 // self.dtype.bitwidth)


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, lanes.vector)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.args[0]
    data = context.make_array(kind)(context, builder, args[0]).data
    index = context.cast(builder, args[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(data, Lanes(kind.dtype).vector.as_pointer()), [index])


@_instruction
def load(typing: Any, array: Any, index: Any, offset: Any) -> Any:
    """The vector `offset` bytes past the index: in bytes, it costs no instruction to add."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        base = _address(context, builder, signature, args)
        more = context.cast(builder, args[2], signature.args[2], types.intp)
        place = builder.gep(builder.bitcast(base, cgutils.voidptr_t), [more])
        return builder.load(builder.bitcast(place, base.type), align=4)

    return Lanes(array.dtype)(array, index, offset), emit


@_instruction
def store(typing: Any, array: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, signature, args), align=4)

    return types.none(array, index, lanes), emit


@_instruction
def spread(typing: Any, number: Any) -> Any:
    """The same number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector, int32 = signature.return_type.vector, ir.IntType(32)
        first = builder.insert_element(vector(ir.Undefined), args[0], int32(0))
        return builder.shuffle_vector(first, first, ir.VectorType(int32, vector.count)(None))

    return Lanes(number)(number), emit


@_instruction
def larger(typing: Any, one: Any, other: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args), *args)

    return one(one, other), emit


@_instruction
def where_above(typing: Any, one: Any, other: Any, then: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args[:2]), *args[2:])

    return one(one, other, then, otherwise), emit


@_instruction
def multiply_add(typing: Any, one: Any, other: Any, total: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = one.vector
        name = f"llvm.fmuladd.v{vector.count}f{one.dtype.bitwidth}"
        kind = ir.FunctionType(vector, [vector] * 3)
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)

    return one(one, other, total), emit


@_instruction
def any_above(typing: Any, one: Any, other: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = ir.IntType(one.vector.count)
        above = builder.bitcast(builder.fcmp_ordered(">", *args), bits)
        return builder.icmp_unsigned("!=", above, bits(0))

    return types.boolean(one, other), emit
