"""Processor instructions that Numba does not offer."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 32


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Of `array[index]` or of that row's start, where these are the first two arguments."""
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    zeros = [context.get_constant(types.intp, 0)] * (signature.args[0].ndim - 1)
    return cgutils.get_item_pointer(context, builder, signature.args[0], array, [arguments[1], *zeros])


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start loading `array[index]` into the cache. An index out of range does no harm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, arguments), cgutils.voidptr_t)
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, word(0), word(3), word(1)])  # to read, keep close, data

    return types.void(array, types.intp), generate


@intrinsic
def lanes_at_least(typing: Any, array: Any, index: Any, floor: Any) -> Any:
    """Bit `i` says whether `array[index + i] >= floor`. It reads LANES int32 values, so pad the array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.IntType(32), LANES)
        address = builder.bitcast(_address(context, builder, signature, arguments), vector.as_pointer())
        zeros = ir.Constant(vector, None)
        floors = builder.shuffle_vector(
            builder.insert_element(zeros, arguments[2], vector.element(0)), zeros, zeros
        )
        passed = builder.icmp_signed(">=", builder.load(address, align=4), floors)
        return builder.zext(builder.bitcast(passed, ir.IntType(LANES)), ir.IntType(64))

    return types.int64(array, types.intp, types.int32), generate


@intrinsic
def popcount(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, arguments: builder.ctpop(*arguments)
